package syntax

import (
	"slices"
	"strings"
)

// readUnwrapped looks for lines that belong to Git or to Markdown in a file
// with problems. It reads the file again with those blanked out, which keeps
// every offset, and reports them once.
func readUnwrapped(d *Document, read func(string) *Document) *Document {
	hidden, problem := conflict(d)
	conflicted := hidden != nil
	if !conflicted {
		hidden, problem = fence(d)
	}
	if hidden == nil {
		return d
	}
	masked := []byte(d.Text)
	for _, span := range hidden {
		for i := span.Start; i < span.End; i++ {
			if !isLineBreak(masked[i]) {
				masked[i] = ' '
			}
		}
	}
	inner := read(string(masked))
	inner.Text = d.Text
	if inner.PastLimit() {
		return inner
	}
	if conflicted {
		inner.Problems = nil
	}
	for _, span := range hidden {
		inner.At(span.Start).markBroken()
	}
	inner.Root.markBroken()
	problem.Node = inner.At(problem.Span.Start)
	inner.Problems = append(inner.Problems, problem)
	return inner
}

// WithPasted finishes a document that was parsed from text with the problems' spans blanked out, and returns it.
func (d *Document) WithPasted(text string, problems []Problem) *Document {
	d.Text = text
	for _, problem := range problems {
		problem.Kind, problem.Node = Pasted, d.Root
		// In TOML, a table that has keys of its own only happens to stand above.
		n := d.Around(problem.Span.Start + 1)
		onlyStandsAbove := d.TOML && !n.IsEmpty()
		if n != nil && !onlyStandsAbove {
			problem.Node = n
		}
		problem.Node.markBroken()
		d.Problems = append(d.Problems, problem)
	}
	slices.SortStableFunc(d.Problems, byStart)
	return d
}

// Around returns the innermost value that an offset is inside of, or nil.
func (d *Document) Around(offset int) *Node {
	n := d.At(offset)
	isInside := func(span Span) bool { return span.Start < offset && offset < span.End }
	for n != nil && !d.TOML && !isInside(n.Span) {
		n = n.Parent
	}
	return n
}

// markerLines returns the lines that start with one of the markers, outside comments and TOML's long strings.
func markerLines(d *Document, markers ...string) []Span {
	var lines []Span
	for start := d.begin(); start < len(d.Text); start = nextLine(d.Text, start) {
		at := skipBlanks(d.Text, start)
		for _, marker := range markers {
			if strings.HasPrefix(d.Text[at:], marker) && !d.inCommentOrLongString(at) {
				lines = append(lines, Span{at, lineEnd(d.Text, at)})
			}
		}
	}
	return lines
}

func (d *Document) inCommentOrLongString(offset int) bool {
	if i := d.commentFrom(offset); i > 0 && offset < d.Comments[i-1].End {
		return true
	}
	if !d.TOML {
		return false
	}
	n := d.At(offset)
	return n.Is(String) && n.Span.Start < offset && isMultiline(d.Raw(n))
}

// conflict returns the markers of a merge and all but the first side of each conflict.
func conflict(d *Document) ([]Span, Problem) {
	lines := markerLines(d, "<<<<<<<", "|||||||", "=======", ">>>>>>>")
	var hidden []Span
	named, otherSide := false, false
	for _, line := range lines {
		if otherSide {
			hidden[len(hidden)-1].End = line.End
		} else {
			hidden = append(hidden, line)
		}
		marker := d.Text[line.Start]
		otherSide = marker == '|' || marker == '='
		named = named || !otherSide
	}
	if !named { // a row of = alone is more likely a heading
		return nil, Problem{}
	}
	return hidden, malformed(nil, lines[0], "the file holds the markers of an unresolved merge conflict")
}

// fence returns a Markdown code fence, and the prose around it.
func fence(d *Document) ([]Span, Problem) {
	lines := markerLines(d, "```", "~~~")
	if len(lines) == 0 {
		return nil, Problem{}
	}
	first := lines[0]
	before := Span{d.begin(), nextLine(d.Text, first.End)}
	var hidden []Span
	switch {
	case len(lines) > 1:
		hidden = []Span{before, {blanksBefore(d.Text, lines[1].Start), len(d.Text)}}
	case trimmedEnd(d.Text, first.Start) <= d.begin():
		hidden = []Span{before}
	default:
		hidden = []Span{{blanksBefore(d.Text, first.Start), before.End}}
	}
	safe := true
	var edits []Edit
	for _, span := range hidden {
		edits = append(edits, Edit{Span: span})
		removed := strings.TrimSpace(d.slice(span))
		language := strings.TrimLeft(removed, "`~ ")
		safe = safe && !strings.ContainsFunc(language, func(r rune) bool { return !isBareKeyChar(r) })
	}
	problem := malformed(nil, first, "the file holds a Markdown code fence")
	if !safe {
		problem.Message += " with text around it; copy what is inside the fence to a file of its own"
		return hidden, problem
	}
	return hidden, problem.repaired("Remove the fence", true, edits...)
}
