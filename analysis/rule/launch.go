package rule

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"mcpconf/analysis/known"
	"mcpconf/analysis/model"
)

// knownLaunch is a well-known server with the arguments that an entry gives it.
type knownLaunch struct {
	*known.Server
	known.Arguments
	// word names the server, and args follow it.
	word *model.Value
	args []model.Value
}

// onLaunch makes a rule about the arguments of a well-known server, in the version that the catalogue describes.
func onLaunch(id, summary string, check func(p *Pass, l *knownLaunch)) *Rule {
	return &Rule{ID: id, Summary: summary, Server: func(p *Pass, _ *model.Server) {
		if p.entry.launch == nil {
			p.entry.launch = findLaunch(p)
		}
		if l := p.entry.launch; l.Server != nil && !p.isLineClaimed() {
			check(p, l)
		}
	}}
}

// claimServerArguments keeps later rules away from the arguments of a well-known server, as they were not meant for it.
func (p *Pass) claimServerArguments() { p.entry.launch = &knownLaunch{} }

func findLaunch(p *Pass) *knownLaunch {
	c := p.launchLine().Last()
	pkg := p.launchLine().Package()
	if own := known.Named(c.Program); own != nil && own.Requires.IsDefault { // an image's program, run by itself
		return &knownLaunch{own, own.Read(c.Args), c.Word, c.Args}
	}
	server := known.Checked(pkg)
	if server == nil || !p.isOpen(pkg.Word) || c.Option("--entrypoint") != nil {
		return &knownLaunch{}
	}
	if program := pkg.Program; program != nil && !runsServer(server, program.Text) {
		return &knownLaunch{}
	}
	return &knownLaunch{server, server.Read(pkg.Args), cmp.Or(pkg.Program, pkg.Word), pkg.Args}
}

// runsServer reports whether one of a package's programs is the server itself.
func runsServer(server *known.Server, program string) bool {
	return slices.Index(server.Programs, program) == 0 || program == path.Base(server.Package)
}

// variable returns the word that gives the launched server a variable, and its value.
func (p *Pass) variable(name string) (*model.Value, string) {
	own := p.entry.server.Named(model.Env, name)
	for _, c := range p.launchLine() {
		if option := c.Option(name); option != nil {
			return option.Word, option.Value
		}
	}
	if c := p.launchLine().Container(); c != nil {
		i := slices.IndexFunc(c.Passed(), func(o model.Option) bool { return o.Value == name || strings.HasPrefix(o.Value, name+"=") })
		if i < 0 {
			return nil, ""
		}
		if _, value, ok := strings.Cut(c.Passed()[i].Value, "="); ok {
			return c.Passed()[i].ValueWord, value
		}
	}
	if own == nil {
		return nil, ""
	}
	return own, own.Text
}
