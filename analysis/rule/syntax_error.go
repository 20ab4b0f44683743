package rule

import (
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/syntax"
)

var syntaxError = &Rule{
	ID:      "syntax-error",
	Summary: "The file does not parse.",
	File: func(p *Pass) {
		for i, problem := range p.Tree.Problems {
			// An unclosed key has no value either.
			isRepeat := i > 0 && problem.Span == p.Tree.Problems[i-1].Span
			if problem.Kind == syntax.Malformed && !isRepeat {
				p.reportProblem(problem)
			}
		}
		for _, n := range p.Tree.Placeholders {
			if p.Host.Syntax.Substitutes {
				p.Hint(n, "%s rejects the whole file when a variable outside quotes is not set", p.Host.Name)
			} else if p.Host != host.Generic {
				p.Report(n, p.unparsable(), "a variable stands outside quotes").Set(Unsafe, "Put it in quotes", p.Tree.Raw(n))
			}
		}
	},
}

func (p *Pass) reportProblem(problem syntax.Problem) {
	r := p.Report(problem.Node, p.unparsable(), "%s", problem.Message).At(problem.Span).Edits(Safety(problem.Safe), problem.Repair, problem.Edits...)
	for i := range r.finding.Fixes {
		r.finding.Fixes[i].Reach = problem.Reach
	}
}

// unparsable is the effect of a file that cannot be read. No host gets servers out of one; only some are known to say so.
func (p *Pass) unparsable() diag.Effect {
	if p.Host.On.NonObject.Fatal() {
		return diag.RejectsFile
	}
	return diag.LoadsNothing
}

// reportLeniency reports a departure from strict JSON, as the host judges it.
func (p *Pass) reportLeniency(span syntax.Span, effect diag.Effect, what string) *Report {
	if effect == diag.Unverified {
		return p.Warn(enclosing(p, span), "JSON does not allow %s, and %s is not documented to accept one", what, p.Host.Name).At(span)
	}
	return p.thenWhat(p.Report(enclosing(p, span), effect, "JSON does not allow %s", what).At(span))
}

// thenWhat adds what more the host does about a file that it cannot parse.
func (p *Pass) thenWhat(r *Report) *Report {
	if then := p.Host.Syntax.Then; then != "" {
		r.Advise("%s", then)
	}
	return r
}

func enclosing(p *Pass, span syntax.Span) *syntax.Node {
	if p.IsFull() {
		return nil
	}
	covers := func(outer syntax.Span) bool { return outer.Start <= span.Start && span.End <= outer.End }
	n := p.Tree.At(span.Start)
	for n != nil && n.Parent != nil && !covers(n.Span) {
		n = n.Parent
	}
	return n
}
