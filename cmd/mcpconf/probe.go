package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/live/probe"
	"mcpconf/cmd/mcpconf/internal/report"
)

// prober is one run of "probe".
type prober struct {
	*console
	*workspace
	host, format    string
	servers, inputs []string
	headers         []string
	yes             bool
	timeout         time.Duration

	dialogue *dialogue // nil without a terminal
	answers  map[string]string
}

func newProbeCommand(c *console) *cobra.Command {
	p := &prober{console: c, answers: map[string]string{}}
	command := &cobra.Command{
		Use:   "probe [FILE | URL | -- COMMAND...]",
		Short: "Start or dial the servers as their host would, and list what they offer",
		Long: `Start or dial the servers as their host would, and list what they offer.

It first shows what it will run or contact, and asks. It never calls a tool.
Without FILE it takes what the host of --host would start in this folder; with no host,
"sync.from" of .mcpconf.json, or else the folder's only config.
With a URL, or a command after "--", it tries that one server, which need not be in any file.`,
		Example: `  mcpconf probe .mcp.json
  mcpconf probe --host claude-code
  mcpconf probe .vscode/mcp.json --server db --input db-name=test --yes
  mcpconf probe http://localhost:3000/mcp --header "Authorization: Bearer $TOKEN"
  mcpconf probe --host opencode -- npx -y @playwright/mcp`,
		PreRunE: func(command *cobra.Command, _ []string) error { return p.validate(command) },
		RunE:    func(command *cobra.Command, args []string) error { return p.run(command, args) },
	}
	flags := command.Flags()
	flags.StringArrayVar(&p.servers, "server", nil, "probe only the server with this `NAME`; may be repeated")
	addHostFlag(command, &p.host, "do as the host with this `ID` does")
	p.addTrialFlags(command)
	flags.StringArrayVar(&p.headers, "header", nil, "send this `'NAME: VALUE'` to the URL; may be repeated")
	addChoice(command, &p.format, "format", "output format", "text", "json")
	return command
}

// addTrialFlags adds those of every command that starts servers.
func (p *prober) addTrialFlags(command *cobra.Command) {
	flags := command.Flags()
	flags.BoolVarP(&p.yes, "yes", "y", false, "do not ask first")
	flags.DurationVar(&p.timeout, "timeout", 0, "give each server this long, such as 10s (default: the host's own limit)")
	flags.StringArrayVar(&p.inputs, "input", nil, "answer one of the file's prompts, as `ID=VALUE`; may be repeated")
}

func (p *prober) validate(command *cobra.Command) error {
	if command.Flags().Changed("timeout") && p.timeout <= 0 {
		return errors.New("--timeout must be above zero")
	}
	for _, input := range p.inputs {
		id, value, ok := strings.Cut(input, "=")
		if !ok {
			return errors.New("--input takes ID=VALUE") // the argument may be the secret itself
		}
		p.answers[id] = value
	}
	return nil
}

func (p *prober) run(command *cobra.Command, args []string) error {
	direct, err := p.directServer(command, args)
	if err != nil {
		return err
	}
	if direct != nil {
		args = nil // they are no paths
	}
	if p.workspace, err = newWorkspace(p.host, args...); err != nil {
		return err
	}
	p.dialogue = newDialogue()
	if direct == nil {
		return p.probeFile(command.Context(), args)
	}
	server := launch.Direct(cmp.Or(p.files.Host, host.Generic), *direct, disk.Environment(p.folder))
	return p.try(command.Context(), []launch.Launch{server})
}

func (p *prober) probeFile(ctx context.Context, args []string) error {
	if p.host != "" && len(args) == 0 {
		here := p.locate(".")
		loader := p.loader()
		version, _ := loader.Version(p.files.Host, here)
		setup := loader.Load(version, here)
		if len(setup.Servers) > 0 {
			return p.probeSetup(ctx, setup, here)
		}
		if setup.Fatal != "" {
			return fmt.Errorf("%s does not start: %s", setup.Host.Name, setup.Fatal)
		}
	}
	source, err := p.source(args, sourceSearch{orNested: true, orUsers: true})
	if err != nil {
		return err
	}
	launches, err := p.launchesIn(source)
	if err != nil {
		return err
	}
	launches, err = p.choose(launches, p.name(source), "")
	if err != nil {
		return err
	}
	if len(launches) == 0 && p.format == "text" {
		fmt.Fprintf(p.out, "%s has no servers.\n", report.Plain(p.name(source)))
		if !namesConfig([]string{disk.OSPath(source)}) {
			fmt.Fprintln(p.out, `To try a program as a server, put its command after "--".`)
		}
		return nil
	}
	return p.try(ctx, launches)
}

// probeSetup probes what a host loads in a folder.
func (p *prober) probeSetup(ctx context.Context, setup *layer.Setup, folder string) error {
	launches, err := p.withInputs(setup.Inputs(), folder, setup.Launches)
	if err != nil {
		return err
	}
	launches, err = p.choose(launches, setup.Host.Name, " here")
	if err != nil {
		return err
	}
	return p.try(ctx, launches)
}

// try asks, probes and reports.
func (p *prober) try(ctx context.Context, launches []launch.Launch) error {
	if err := p.confirm(launches); err != nil {
		return err
	}

	ctx, stop := untilInterrupted(ctx)
	defer stop()
	trials := p.runAll(ctx, launches)

	if p.format == "json" {
		report.ProbeJSON(p.out, trials)
	} else {
		p.style.ProbeText(p.out, trials)
	}
	failed := func(t probe.Trial) bool { return t.Status == probe.Failed || t.Status == probe.NeedsAuth }
	if ctx.Err() != nil || slices.ContainsFunc(trials, failed) {
		return exitStatus(statusFindings)
	}
	return nil
}

func (p *prober) runAll(ctx context.Context, launches []launch.Launch) []probe.Trial {
	options := probe.Options{Timeout: p.timeout, Version: currentVersion()}
	if takesEscapes(os.Stderr) {
		options.Progress = func(done int) { showProgress(done, len(launches)) }
		options.Progress(0)
	}
	return probe.RunAll(ctx, launches, options)
}

func showProgress(done, total int) {
	const eraseLine = "\r\x1b[K"
	fmt.Fprint(os.Stderr, eraseLine)
	if done < total {
		fmt.Fprintf(os.Stderr, "Probing: %d of %d done", done, total)
	}
}

// launchesIn resolves the servers of a file, or of the files in a folder.
func (p *prober) launchesIn(source string) ([]launch.Launch, error) {
	files, err := p.expand(disk.OSPath(source))
	if err != nil {
		return nil, err
	}
	var all []launch.Launch
	for _, file := range files {
		d, err := p.files.Open(file)
		if err != nil {
			return nil, err
		}
		if d.Tree.PastLimit() {
			return nil, fmt.Errorf("%s: %s", p.name(file), d.Tree.Problems[0].Message)
		}
		launches, err := p.withInputs(launch.Inputs(d), d.Root, func(around launch.Environment) []launch.Launch {
			return p.loader().Launches(d, around)
		})
		if err != nil {
			return nil, err
		}
		all = append(all, launches...)
	}
	return all, nil
}

// choose keeps the servers of --server. Owner and where word the error for a name that is not among them.
func (p *prober) choose(launches []launch.Launch, owner, where string) ([]launch.Launch, error) {
	var names []string
	for _, l := range launches {
		names = append(names, l.Name)
	}
	for _, name := range p.servers {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no server %q%s; it has %s", owner, name, where, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	return slices.DeleteFunc(launches, func(l launch.Launch) bool { return !p.chosen(l.Name) }), nil
}

func (p *prober) chosen(server string) bool {
	return len(p.servers) == 0 || slices.Contains(p.servers, server)
}

// withInputs asks for the inputs, and then resolves as a host that is started in root does.
func (p *prober) withInputs(
	inputs []launch.Input, root string, resolve func(launch.Environment) []launch.Launch,
) (_ []launch.Launch, err error) {
	unanswered := map[string]string{}
	for _, input := range inputs {
		_, given := p.answers[input.ID]
		switch {
		case given || !slices.ContainsFunc(input.Servers, p.chosen):
		case p.dialogue != nil:
			if p.answers[input.ID], err = p.dialogue.input(input); err != nil {
				return nil, p.declined()
			}
		case input.Default != "":
			p.answers[input.ID] = input.Default
		default:
			for _, server := range input.Servers {
				unanswered[server] = input.ID
			}
		}
	}

	environment := disk.Environment(disk.OSPath(root))
	environment.Inputs = p.answers
	launches := resolve(environment)
	for i, l := range launches {
		if id, ok := unanswered[l.Name]; ok && l.Skip == "" {
			launches[i].Failure = fmt.Sprintf("it needs the input %q; pass --input %s=VALUE", id, id)
		}
	}
	return launches, nil
}

// confirm shows what will be run or contacted, and returns an error unless the user agrees.
func (p *prober) confirm(launches []launch.Launch) error {
	var list strings.Builder
	shown := map[string]bool{}
	for _, l := range launches {
		line := fmt.Sprintf("  %s: %s\n", report.Plain(l.Name), report.Plain(l.Summary))
		if l.Starts() && !shown[line] { // several hosts may run the same
			shown[line] = true
			list.WriteString(line)
		}
	}
	if list.Len() == 0 {
		return nil
	}
	fmt.Fprint(p.stderr, "To be run or contacted, with your rights and environment:\n", list.String())
	switch {
	case p.yes:
	case p.dialogue == nil:
		return errors.New("nothing was started: there is no terminal to ask on, so pass --yes to agree")
	case !p.dialogue.agrees("Go ahead?"):
		return p.declined()
	}
	fmt.Fprintln(p.stderr)
	return nil
}

func (p *prober) declined() error {
	fmt.Fprintln(p.stderr, "Nothing was started.")
	return exitStatus(statusFindings)
}

// A scheme has two letters or more, unlike a drive.
var urlStart = lazy.Regexp(`^[A-Za-z][A-Za-z0-9+.-]+://`)

// directServer returns the URL or the command that the arguments give, or nil if they name a config or nothing.
// No error repeats an argument, which may hold a secret.
func (p *prober) directServer(command *cobra.Command, args []string) (*launch.Launch, error) {
	dash := command.ArgsLenAtDash()
	var server *launch.Launch
	switch {
	case len(args) == 1 && urlStart().MatchString(args[0]):
		server = &launch.Launch{URL: args[0], Headers: map[string]string{}}
	case dash == 0 && len(args) > 0 && !namesConfig(args):
		server = &launch.Launch{Command: args[0], Args: args[1:]}
	case len(args) > 1:
		return nil, errors.New(`probe takes one file or URL; a command goes after "--", as in: mcpconf probe -- npx -y PACKAGE`)
	}
	if server != nil && len(p.servers)+len(p.inputs) > 0 {
		return nil, errors.New("--server and --input are for a file, not for a URL or a command")
	}
	for _, header := range p.headers {
		name, value, ok := strings.Cut(header, ":")
		switch {
		case server == nil || server.URL == "":
			return nil, errors.New("--header goes with a URL")
		case !ok || name == "":
			return nil, errors.New("--header takes 'NAME: VALUE'")
		}
		server.Headers[name] = strings.TrimSpace(value)
	}
	return server, nil
}

// namesConfig tells "probe -- FILE", as a careful script writes it, from a command.
func namesConfig(args []string) bool {
	if len(args) != 1 {
		return false
	}
	if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
		_, err := exec.LookPath(args[0])
		return err != nil
	}
	return slices.Contains([]string{".json", ".jsonc", ".toml"}, filepath.Ext(args[0]))
}
