package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"mcpconf/analysis"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/live/probe"
	"mcpconf/cmd/mcpconf/internal/report"
)

const serversAtOnce = 8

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

// trial is one server and what came of it.
type trial struct {
	file   string // empty for a server that is in no file
	launch analysis.Launch
	result probe.Result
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
	flags.BoolVarP(&p.yes, "yes", "y", false, "do not ask first")
	flags.DurationVar(&p.timeout, "timeout", 0, "give each server this long, such as 10s (default: the host's own limit)")
	flags.StringArrayVar(&p.inputs, "input", nil, "answer one of the file's prompts, as `ID=VALUE`; may be repeated")
	flags.StringArrayVar(&p.headers, "header", nil, "send this `'NAME: VALUE'` to the URL; may be repeated")
	addChoice(command, &p.format, "format", "output format", "text", "json")
	return command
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
	p.dialogue = newDialogue()
	if direct != nil {
		return p.probeDirect(command.Context(), *direct)
	}
	return p.probeFile(command.Context(), args)
}

func (p *prober) probeFile(ctx context.Context, args []string) (err error) {
	if p.workspace, err = newWorkspace(analysis.Options{Host: p.host}, args...); err != nil {
		return err
	}
	if p.host != "" && len(args) == 0 {
		if trials, err := p.prepareHost(); err != nil {
			return err
		} else if trials != nil {
			return p.try(ctx, trials)
		}
	}
	source, err := p.source(args, true)
	if err != nil {
		return err
	}
	trials, err := p.prepare(source)
	if err != nil {
		return err
	}
	if len(trials) == 0 && p.format == "text" {
		fmt.Fprintf(p.out, "%s has no servers.\n", report.Plain(p.name(source)))
		if !namesConfig([]string{disk.OSPath(source)}) {
			fmt.Fprintln(p.out, `To try a program as a server, put its command after "--".`)
		}
		return nil
	}
	return p.try(ctx, trials)
}

// try asks, probes and reports.
func (p *prober) try(ctx context.Context, trials []*trial) error {
	if err := p.confirm(trials); err != nil {
		return err
	}

	ctx, stop := untilInterrupted(ctx)
	defer stop()
	p.probeAll(ctx, trials)

	if p.format == "json" {
		report.ProbeJSON(p.out, p.outcomes(trials))
	} else {
		p.style.ProbeText(p.out, p.outcomes(trials))
	}
	failed := func(t *trial) bool { return t.result.Status == probe.Failed || t.result.Status == probe.NeedsAuth }
	if ctx.Err() != nil || slices.ContainsFunc(trials, failed) {
		return exitStatus(statusFindings)
	}
	return nil
}

// prepare resolves the chosen servers of a file, or of the files in a folder.
func (p *prober) prepare(source string) ([]*trial, error) {
	files, err := p.expand(disk.OSPath(source))
	if err != nil {
		return nil, err
	}
	var trials []*trial
	var names []string
	for _, file := range files {
		launches, err := p.resolve(file)
		if err != nil {
			return nil, err
		}
		for _, launch := range launches {
			names = append(names, launch.Name)
			if p.chosen(launch.Name) {
				trials = append(trials, &trial{file: file, launch: launch})
			}
		}
	}
	for _, name := range p.servers {
		if !slices.Contains(names, name) {
			return nil, fmt.Errorf("%s has no server %q; it has %s", p.name(source), name, cmp.Or(strings.Join(names, ", "), "none"))
		}
	}
	return trials, nil
}

func (p *prober) chosen(server string) bool {
	return len(p.servers) == 0 || slices.Contains(p.servers, server)
}

func (p *prober) resolve(file string) ([]analysis.Launch, error) {
	project := p.project()
	described, err := project.Describe(file)
	if err != nil {
		return nil, err
	}
	return p.withInputs(project.Inputs(file), described.Root, func(environment analysis.Environment) ([]analysis.Launch, error) {
		return project.Resolve(file, environment)
	})
}

// withInputs asks for the inputs, and then resolves as a host that is started in root does.
func (p *prober) withInputs(
	inputs []analysis.Input, root string, resolve func(analysis.Environment) ([]analysis.Launch, error),
) (_ []analysis.Launch, err error) {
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
	launches, err := resolve(environment)
	for i, launch := range launches {
		if id, ok := unanswered[launch.Name]; ok && launch.Skip == "" {
			launches[i].Failure = fmt.Sprintf("it needs the input %q; pass --input %s=VALUE", id, id)
		}
	}
	return launches, err
}

// confirm shows what will be run or contacted, and returns an error unless the user agrees.
func (p *prober) confirm(trials []*trial) error {
	var list strings.Builder
	for _, t := range trials {
		if t.launch.Skip == "" && t.launch.Failure == "" {
			fmt.Fprintf(&list, "  %s: %s\n", report.Plain(t.launch.Name), report.Plain(t.launch.Summary))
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

func (p *prober) probeAll(ctx context.Context, trials []*trial) {
	var mutex sync.Mutex
	done, live := 0, takesEscapes(os.Stderr)
	progress := func(finished int) {
		mutex.Lock()
		defer mutex.Unlock()
		const eraseLine = "\r\x1b[K"
		if done += finished; live && done < len(trials) {
			fmt.Fprintf(os.Stderr, "%sProbing: %d of %d done", eraseLine, done, len(trials))
		} else if live {
			fmt.Fprint(os.Stderr, eraseLine)
		}
	}
	progress(0)

	var group errgroup.Group
	group.SetLimit(serversAtOnce)
	for _, t := range trials {
		group.Go(func() error {
			t.result = probe.Run(ctx, t.launch, probe.Options{Timeout: p.timeout, Version: currentVersion()})
			progress(1)
			return nil
		})
	}
	_ = group.Wait()
}

// outcomes puts each tool under the name that its host gives it.
func (p *prober) outcomes(trials []*trial) []report.Probed {
	tools := map[string]map[string][]string{}
	for _, t := range trials {
		if tools[t.file] == nil {
			tools[t.file] = map[string][]string{}
		}
		// A server that listed nothing because it failed must not make its filters look idle.
		if t.result.Status == probe.OK || len(t.result.Tools) > 0 {
			tools[t.file][t.launch.Name] = t.result.Tools
		}
	}
	exposures := map[string]map[string]analysis.Exposure{}
	for file, offered := range tools {
		exposures[file] = p.expose(file, offered)
	}

	var servers []report.Probed
	for _, t := range trials {
		server := report.Probed{
			Name: t.launch.Name, HostName: t.launch.HostName, Limit: t.launch.Timeout,
			Status: t.result.Status, Message: t.result.Message, Startup: t.result.Startup, WorkingTransport: t.result.WorkingTransport,
			Exposure: exposures[t.file][t.launch.Name], ContextTokens: t.result.ContextTokens, Prompts: t.result.Prompts,
		}
		for _, resource := range t.result.Resources {
			server.Resources = append(server.Resources, report.Resource(resource))
		}
		servers = append(servers, server)
	}
	return servers
}

func (p *prober) expose(file string, offered map[string][]string) map[string]analysis.Exposure {
	exposures := map[string]analysis.Exposure{}
	if file != "" {
		maps.Copy(exposures, p.project().Expose(file, offered))
	}
	for server, names := range offered {
		if _, known := exposures[server]; known {
			continue
		}
		var tools []analysis.Tool
		for _, name := range names {
			tools = append(tools, analysis.Tool{Name: name, ExposedAs: name, Allowed: true})
		}
		exposures[server] = analysis.Exposure{Tools: tools}
	}
	return exposures
}
