package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"mcpconf/analysis/doctor"
	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/live/probe"
	"mcpconf/cmd/mcpconf/internal/report"
)

// examiner is one run of "doctor".
type examiner struct {
	prober
	server string
	probes bool
}

func newDoctorCommand(c *console) *cobra.Command {
	e := &examiner{prober: prober{console: c, answers: map[string]string{}}}
	command := &cobra.Command{
		Use:   "doctor [FOLDER]",
		Short: "Say why a server does not work here, and what to do",
		Long: `Say why a server does not work here, and what to do.

It looks at the project's files and yours, at files that no host reads, at this machine, and at what each host loads.
It starts nothing, unless you pass --probe. The status is 1 if a server is lost or cannot start.`,
		Example: `  mcpconf doctor
  mcpconf doctor --server github
  mcpconf doctor --host cursor --probe`,
		Args: cobra.MaximumNArgs(1),
		PreRunE: func(command *cobra.Command, _ []string) error {
			return errors.Join(knownHost(e.host, ""), e.validate(command))
		},
		RunE: func(command *cobra.Command, args []string) error {
			return e.examine(command.Context(), append(args, ".")[0])
		},
	}
	flags := command.Flags()
	flags.StringVar(&e.server, "server", "", "look only at the server with this `NAME`, and fail if it is off or waits for approval")
	addHostFlag(command, &e.host, "look only at the host with this `ID`")
	flags.BoolVar(&e.probes, "probe", false, "then start or dial the servers that have no fault, after asking")
	e.addTrialFlags(command)
	addChoice(command, &e.format, "format", "output format", "text", "json")
	return command
}

func (e *examiner) examine(ctx context.Context, argument string) (err error) {
	if e.workspace, err = newWorkspace("", argument); err != nil {
		return err
	}
	folder, err := e.startFolder(argument)
	if err != nil {
		return err
	}
	loader := e.loader()
	loader.WorkingFolder = e.files.WorkingFolder
	e.files.WorkingFolder = folder
	found := doctor.Examine(loader, folder, doctor.Options{Host: host.ByID(e.host), Server: e.server})
	if e.probes {
		err = e.probeRest(ctx, found, folder)
	}
	if e.format == "json" {
		report.DoctorJSON(e.out, found)
	} else {
		e.style.DoctorText(e.out, found, e.server, e.probes && err == nil)
	}
	isMissed := len(found.Servers) == 0 || found.Has(doctor.Pending, doctor.Off)
	switch {
	case err != nil:
		return err
	case found.IsPartial():
		return exitStatus(statusTrouble)
	case found.Has(doctor.Fails), e.server != "" && isMissed:
		return exitStatus(statusFindings)
	}
	return nil
}

// probeRest tries the servers that a host would start, and adds what goes wrong to the report.
func (e *examiner) probeRest(ctx context.Context, found *doctor.Report, folder string) error {
	e.dialogue = newDialogue()
	byHost := make([][]launch.Launch, len(found.Setups))
	for i, setup := range found.Setups {
		if e.servers = found.Startable(setup); e.servers == nil {
			continue
		}
		launches, err := e.withInputs(setup.Inputs(), folder, setup.Launches)
		if err != nil {
			return err
		}
		byHost[i] = slices.DeleteFunc(launches, func(l launch.Launch) bool { return !e.chosen(l.Name) })
	}
	if err := e.confirm(slices.Concat(byHost...)); err != nil {
		return err
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	// One host after another, as two copies of a server may want the same port or lock.
	for i, setup := range found.Setups {
		for _, trial := range e.runAll(ctx, byHost[i]) {
			levels := map[string]doctor.Level{probe.Failed: doctor.Fails, probe.NeedsAuth: doctor.Pending, probe.Skipped: doctor.Warning}
			if trial.Status != probe.OK {
				found.AddTrial(setup, trial.Launch.Name, levels[trial.Status], trial.Message())
			}
		}
	}
	if ctx.Err() != nil {
		return exitStatus(statusFindings)
	}
	return nil
}
