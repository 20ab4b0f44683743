package rule

import (
	"strings"

	"mcpconf/analysis/model"
)

var packagePath = onLaunch("package-path", "A well-known server resolves a relative path from its own package.", func(p *Pass, l *knownLaunch) {
	for _, variable := range l.Env {
		if !variable.Absolute {
			continue
		}
		word, path := p.variable(variable.Name)
		if path != "" && p.isOpen(word) && !model.IsAbsolute(path) && !strings.HasPrefix(path, "~") {
			p.WarnWord(word, "%s resolves %s from its own package, so the file lands in the launcher's cache", l.Release(), variable.Name).
				Advise("write the whole path")
		}
	}
})
