package model

import (
	"slices"
	"strings"

	"mcpconf/analysis/syntax"
)

// Step is one command of a script.
type Step struct {
	// Words are the program and its arguments. Assignments before the program make it a command of "env".
	Words []Value
	// Redirections are the operators, such as "2>". Their targets are not among Words.
	Redirections []string
	// Then is the operator that ends the step, such as "&&" or "|". The last step may have none.
	Then string
}

// A stepReader gathers lexemes into steps.
type stepReader struct {
	steps []Step
	// wantsTarget is set after a redirection.
	wantsTarget bool
}

// readSteps returns the commands that a call hands to a shell. It returns none if the call only starts a program, or a quote is not closed.
func (c *Call) readSteps() []Step {
	amongArgs := c.hasShell && c.Operand != nil && slices.ContainsFunc(c.Args, isShellSyntax)
	if !c.Inner && !amongArgs {
		return nil
	}
	var r stepReader
	if c.Inner {
		dialect := POSIX
		if c.Program == "cmd" {
			dialect = Loose
		}
		for _, lexeme := range Lex(c.Operand.Text, dialect) {
			if lexeme.Kind == Unclosed {
				return nil
			}
			r.add(lexeme, wordOf(c.Operand, lexeme))
		}
	} else {
		r.addArgument(*c.Operand)
	}
	if c.Starts == Program { // "sh -c" keeps the rest for itself
		for _, arg := range c.Args {
			r.addArgument(arg)
		}
	}
	return r.steps
}

// isShellSyntax reports whether an argument is an operator or a redirection, such as "&&" or "2>nul".
func isShellSyntax(arg Value) bool {
	for lexeme := range (Lexer{Dialect: Loose}).Lexemes(arg.Text) {
		isWholeOperator := lexeme.Kind == Operator && lexeme.Text == arg.Text
		return isWholeOperator || lexeme.Kind == Redirection
	}
	return false
}

func (r *stepReader) addArgument(arg Value) {
	if !isShellSyntax(arg) {
		r.add(Lexeme{Kind: Word}, arg)
		return
	}
	for _, lexeme := range Lex(arg.Text, Loose) {
		r.add(lexeme, wordOf(&arg, lexeme))
	}
}

func (r *stepReader) add(lexeme Lexeme, word Value) {
	if lexeme.Kind == Comment {
		return
	}
	if len(r.steps) == 0 || r.steps[len(r.steps)-1].Then != "" {
		r.steps = append(r.steps, Step{})
	}
	step := &r.steps[len(r.steps)-1]
	switch {
	case lexeme.Kind == Operator:
		step.Then = lexeme.Text
	case lexeme.Kind == Redirection:
		step.Redirections = append(step.Redirections, lexeme.Text)
	case !r.wantsTarget:
		step.addWord(word)
	}
	r.wantsTarget = lexeme.Kind == Redirection
}

func (s *Step) addWord(word Value) {
	last := len(s.Words) - 1
	if last < 0 && IsAssignment(word.Text) {
		s.Words = append(s.Words, Value{Text: "env", Node: word.Node, InScript: true})
	} else if last >= 0 && IsBareOption(s.Words[last].Text) {
		word.Option = s.Words[last].Text
	}
	s.Words = append(s.Words, word)
}

// wordOf returns a lexeme of a script as a value.
func wordOf(script *Value, lexeme Lexeme) Value {
	word := Value{Role: script.Role, Text: lexeme.Text, Node: script.Node, Vars: Scan(lexeme.Text), InScript: true}
	if len(word.Vars) == 0 && strings.ContainsAny(word.Text, "$`") { // "$@" and the like
		word.Vars = []Var{{Form: Shell, End: len(word.Text), Delegated: true}}
	}
	scriptHasPlace := !script.InScript || script.Span != syntax.Span{}
	if at := strings.Index(script.Text[lexeme.Span.Start:lexeme.Span.End], word.Text); at >= 0 && scriptHasPlace {
		start := script.Span.Start + lexeme.Span.Start + at
		word.Span = syntax.Span{Start: start, End: start + len(word.Text)}
	}
	return word
}

// lastWords returns the words of a script's last command, where it is plain that this runs last and gets the host's input.
func lastWords(steps []Step) []Value {
	for i, step := range steps {
		inSequence := step.Then == "" || step.Then == "&&" || step.Then == ";"
		earlyInBackground := step.Then == "&" && i < len(steps)-2
		if !inSequence && !earlyInBackground {
			return nil
		}
	}
	if len(steps) == 0 {
		return nil
	}
	last := steps[len(steps)-1]
	if slices.ContainsFunc(last.Redirections, func(operator string) bool { return strings.Contains(operator, "<") }) {
		return nil
	}
	return last.Words
}

// preparers are the programs that scripts run before a server. None is one, unless it starts a container or another program.
var preparers = words(`cd pushd export env set unset source . eval ulimit umask trap test [ true echo printf sleep
	mkdir rm cp mv ln touch chmod chcp git nvm fnm docker podman docker-compose podman-compose`)

// MayCleanUp reports whether the line ends in a command that follows what may be the server, and so may be meant to end at once.
func (l Line) MayCleanUp() bool {
	for i, c := range l {
		endsInExec := i+1 < len(l) && l[i+1].Program == "exec" // which marks the server
		if len(c.Steps) > 0 && !endsInExec && slices.ContainsFunc(c.Steps[:len(c.Steps)-1], mayServe) {
			return true
		}
	}
	return false
}

func mayServe(step Step) bool {
	if len(step.Words) == 0 {
		return false
	}
	line := ParseLine(&step.Words[0], step.Words[1:])
	if c := line.Container(); c != nil {
		return !c.LacksInput() && c.Detach() == nil
	}
	c := line.Last()
	return c.Starts != Nothing && !slices.Contains(preparers, c.Program)
}
