package report

import (
	"cmp"
	"fmt"
	"io"
	"strings"
)

var (
	githubMessage  = strings.NewReplacer("%", "%25")
	githubProperty = strings.NewReplacer("%", "%25", ":", "%3A", ",", "%2C")
)

// GitHub writes one workflow command for each diagnostic, and a closing count.
func GitHub(w io.Writer, files []File) {
	for _, file := range files {
		for _, d := range file.Diagnostics {
			start, end := d.Range.Start, d.Range.End
			where := fmt.Sprintf("line=%d,endLine=%d", start.Line, end.Line)
			if start.Line == end.Line { // GitHub takes columns only within one line
				where += fmt.Sprintf(",col=%d,endColumn=%d", start.Column, end.Column)
			}
			// The log shows only the message, so the place is repeated in it.
			fmt.Fprintf(w, "::%s file=%s,%s,title=%s::%s\n",
				cmp.Or(ciLevels[d.Severity], "notice"), githubProperty.Replace(Plain(file.Path)), where,
				githubProperty.Replace("mcpconf ("+d.Rule+")"), githubMessage.Replace(place(file.Path, d.Range)+" "+Plain(d.Message)))
		}
	}
	Summary(w, files)
}
