package model

import (
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"mvdan.cc/sh/v3/expand"
	sh "mvdan.cc/sh/v3/syntax"
)

// A scriptMaker writes random scripts for bash.
type scriptMaker struct{ *rand.Rand }

func (m scriptMaker) pick(choices ...string) string { return choices[m.IntN(len(choices))] }

func (m scriptMaker) repeat(least, most int, next func() string) string {
	var text strings.Builder
	for range least + m.IntN(most-least+1) {
		text.WriteString(next())
	}
	return text.String()
}

func (m scriptMaker) substitution() string {
	return m.pick("$(pwd)", "$(cat a | tr -d ' )')", `$(dirname "$(which "a b")")`, `$(a \) b; (c))`, "`id -u`", "`a 'b c'`")
}

func (m scriptMaker) wordPart() string {
	switch m.IntN(9) {
	case 0:
		return `\` + m.pick(strings.Split(` "'\$&|;<>()#*?=an.é`+"`", "")...)
	case 1:
		return "'" + m.repeat(0, 3, func() string { return m.pick("a", " ", `"`, `\`, "$(", "&&", "#", "\n", ">", "`") }) + "'"
	case 2:
		return `"` + m.repeat(0, 3, func() string {
			return m.pick("a", " ", "'", `\"`, `\\`, `\$`, "\\`", `\n`, `\ `, "|", ";", "#", "(", "<", "\n", "a\\\nb", m.substitution())
		}) + `"`
	case 3:
		return "$'" + m.repeat(0, 3, func() string { return m.pick("z", " ", `\t`, `\n`, `\'`, `\"`, `\\`, `\x41`, `\101`, `\u00e9`, "é") }) + "'"
	case 4:
		return m.substitution()
	}
	return m.pick("a", "npx", "-y", "--key=", "@s/p@1.2", "https://a.example/?q", "12", "é", "a#b", "*", "C:", "%", "^", ",", "a\\\nb")
}

func (m scriptMaker) word() string { return m.repeat(1, 3, m.wordPart) }

func (m scriptMaker) command() string {
	command := "run" + m.repeat(0, 4, func() string {
		blank := m.pick(" ", " ", "  ", "\t", " \\\n ")
		if m.IntN(5) > 0 {
			return blank + m.word()
		}
		operator := m.pick(">", ">>", "<", "2>", "2>>", "2>&", ">&", "<&", "&>", "&>>", "<>", ">|", "<<<")
		if operator[0] != '2' {
			blank = m.pick(blank, " x", ` "2"`) // a word ends at a redirection, and only a bare number is part of it
		}
		return blank + operator + m.pick("", " ") + m.word()
	})
	if m.IntN(10) == 0 {
		return "(" + command + ")"
	}
	return command
}

func (m scriptMaker) script() string {
	script := m.repeat(0, 2, func() string {
		return m.command() + m.pick("", " ") + m.pick("&&", "||", "|", "|&", ";", "&", "\n", " # it's a; note\n") + m.pick("", " ")
	})
	return script + m.command() + m.pick("", "", ";", " &", " #note")
}

// bashLexemes returns the lexemes that mvdan.cc/sh finds, by their offsets. Its tree has no line breaks.
func bashLexemes(t *testing.T, script string) map[int]Lexeme {
	file, err := sh.NewParser(sh.KeepComments(true)).Parse(strings.NewReader(script), "")
	if err != nil {
		t.Fatalf("%q: %v", script, err)
	}
	lexemes := map[int]Lexeme{}
	add := func(at sh.Pos, kind LexemeKind, text string) {
		lexemes[int(at.Offset())] = Lexeme{Kind: kind, Text: text}
	}
	sh.Walk(file, func(node sh.Node) bool {
		switch n := node.(type) {
		case *sh.Word:
			add(n.Pos(), Word, bashText(t, script, n))
			return false
		case *sh.Redirect:
			add(n.Pos(), Redirection, script[n.Pos().Offset():n.OpPos.Offset()]+n.Op.String())
		case *sh.BinaryCmd:
			add(n.OpPos, Operator, n.Op.String())
		case *sh.Subshell:
			add(n.Lparen, Operator, "(")
			add(n.Rparen, Operator, ")")
		case *sh.Comment:
			add(n.Hash, Comment, "#"+n.Text)
		case *sh.Stmt:
			if n.Background {
				add(n.Semicolon, Operator, "&")
			} else if n.Semicolon.IsValid() {
				add(n.Semicolon, Operator, ";")
			}
		}
		return true
	})
	return lexemes
}

// bashText expands a word, with each command left as it is written.
func bashText(t *testing.T, script string, word *sh.Word) string {
	var commands []string
	config := expand.Config{CmdSubst: func(out io.Writer, command *sh.CmdSubst) error {
		mark := fmt.Sprintf("‹%d›", len(commands))
		commands = append(commands, mark, script[command.Pos().Offset():command.End().Offset()])
		_, err := io.WriteString(out, mark)
		return err
	}}
	fields, err := expand.Fields(&config, word)
	if err != nil || len(fields) != 1 {
		t.Fatalf("%q has a word that expands to %q: %v", script, fields, err)
	}
	return strings.NewReplacer(commands...).Replace(fields[0])
}

func TestLexAgreesWithAShellParser(t *testing.T) {
	maker := scriptMaker{rand.New(rand.NewPCG(1, 2))}
	for range 5000 {
		script := maker.script()
		got := map[int]Lexeme{}
		for _, lexeme := range Lex(script, POSIX) {
			if again := Lex(script[lexeme.Span.Start:lexeme.Span.End], POSIX); len(again) != 1 || again[0].Text != lexeme.Text {
				t.Fatalf("%q: the span of %q holds %q", script, lexeme.Text, Texts(again))
			}
			if lexeme.Kind != Operator || lexeme.Text != "\n" {
				got[lexeme.Span.Start] = Lexeme{Kind: lexeme.Kind, Text: lexeme.Text}
			}
		}
		if want := bashLexemes(t, script); !maps.Equal(got, want) {
			t.Fatalf("%q\n got %v\nwant %v", script, got, want)
		}
	}
}

// A sample's words are divided by "·", and any other lexeme is in ‹›.
var lexSamples = []struct {
	dialect    Dialect
	line, want string
}{
	{POSIX, `a ${input:my key} {file:my key}x ${A:-b c}`, `a·${input:my key}·{file:my key}x·${A:-b c}`},
	{POSIX, "a\nb 'c", "a·‹\n›·b·‹c›"},
	{POSIX, `a $(b "c)`, `a·‹$(b "c)›`},
	{Loose, `C:\bin\a.exe C:\Data\ "D:\My Files\" \\nas\share\$x .\.venv\a`, `C:\bin\a.exe·C:\Data\·D:\My Files\·\\nas\share\$x·.\.venv\a`},
	{Loose, `a C:\Users\O'Brien C:\ C:\\b ${userHome}\${env:A} (x86)`, `a·C:\Users\O'Brien·C:\·C:\\b·${userHome}\${env:A}·(x86)`},
	{Loose, `a "{\"b\":\"\d\"}" '\d #' My\ Files #1`, `a·{"b":"\d"}·\d #·My Files·#1`},
	{Loose, `uvx a>=1 Host=a;Port=1 ?a&b <your key>`, `uvx·a>=1·Host=a;Port=1·?a&b·<your key>`},
	{Loose, `cd a&&b; c 2>nul | d`, `cd·a·‹&&›·b·‹;›·c·‹2>›·nul·‹|›·d`},
	{Pasted, "a ^\r\n b`\n c \\ \n d\\\ne // note", "a·b·c·de·‹// note›"},
	{Pasted, `a https://b/?c&d https://b/\?c\=1\&d "C:\\Data" C:\Data\ \\d+`, `a·https://b/?c&d·https://b/?c=1&d·C:\Data·C:\Data\·\d+`},
	{Pasted, "a\u00a0“b c” ‘d e’ <in >out", "a·b c·d e·‹<›·in·‹>›·out"},
}

func TestLex(t *testing.T) {
	for _, sample := range lexSamples {
		var got []string
		for _, lexeme := range Lex(sample.line, sample.dialect) {
			if lexeme.Kind != Word {
				lexeme.Text = "‹" + lexeme.Text + "›"
			}
			got = append(got, lexeme.Text)
		}
		if !slices.Equal(got, strings.Split(sample.want, "·")) {
			t.Errorf("%s\n got %s\nwant %s", sample.line, strings.Join(got, "·"), sample.want)
		}
	}
}

func TestLastCallOfAScript(t *testing.T) {
	for script, want := range map[string]string{
		`cd "a;b" && npx a 2>/dev/null`:      "npx",
		`A=$(cat key | head -1) uvx a # b;c`: "uvx",
		`db & sleep 1; npx a;`:               "npx",
		`curl a | sh`:                        "bash",
		`a || npx a`:                         "bash",
		`npx a &`:                            "bash",
		`npx a <requests`:                    "bash",
		`npx "a`:                             "bash",
	} {
		line := ParseLine(&Value{Text: "bash"}, []Value{{Text: "-c"}, {Text: script}})
		if got := line.Last().Program; got != want {
			t.Errorf("%s: got %s, want %s", script, got, want)
		}
	}
}

func TestSelfExpandedWithABridgeInAScript(t *testing.T) {
	server := WithFields([]Field{
		{Role: Command, Values: []Value{{Text: "sh"}}},
		{Role: Args, Values: []Value{{Text: "-c"}, {Text: "npx mcp-remote https://a.example --header A:${B} --debug"}}},
	})
	if forms := server.SelfExpanded(); forms[0] != 0 || !forms[1].Has(Braced) {
		t.Errorf("got %v", forms)
	}
}

func FuzzLex(f *testing.F) {
	for _, sample := range lexSamples {
		f.Add(sample.line)
	}
	f.Fuzz(func(t *testing.T, line string) {
		for _, dialect := range []Dialect{POSIX, Loose, Pasted} {
			end := 0
			for _, lexeme := range Lex(line, dialect) {
				if lexeme.Span.Start < end || lexeme.Span.End <= lexeme.Span.Start || lexeme.Span.End > len(line) {
					t.Fatalf("%+v follows offset %d", lexeme, end)
				}
				end = lexeme.Span.End
			}
			if lost := strings.Trim(line[end:], " \t\r\n\u00a0\\`^"); lost != "" {
				t.Fatalf("%q is in no lexeme", lost)
			}
		}
	})
}
