package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"mcpconf/analysis/live/release"
	"mcpconf/analysis/plan"
)

const asksHelp = `

It asks your own npm, uv or pip, and docker buildx or crane, and runs no package's code.
A package that cannot be looked up is named; the others are written, and the status is 1.`

func newPinCommand(c *console) *cobra.Command {
	r := &pinRun{}
	command := r.complete(c, &cobra.Command{
		Use:   "pin [SERVER...]",
		Short: "Give each package an exact version, and each image its digest",
		Long:  "Give each package that has no exact version its newest stable release, and each image its digest.",
	}, "write nothing, use no network, and fail if anything is unpinned")
	command.Flags().BoolVar(&r.Freeze, "freeze", false, "also fix the dependencies by date, where the launcher can")
	return command
}

func newUpdateCommand(c *console) *cobra.Command {
	r := &pinRun{Pinning: plan.Pinning{Update: true}}
	return r.complete(c, &cobra.Command{
		Use:   "update [SERVER...]",
		Short: "Move the pins to the newest releases",
		Long:  "Move each pin to the newest stable release, never backwards, and each digest to the one that its tag now has.",
	}, "write nothing, and fail if a pin would move")
}

// pinRun is one run of "pin" or "update".
type pinRun struct {
	plan.Pinning
	days  uint16
	check bool
	file  string
	pins  []plan.Pin
}

func (r *pinRun) complete(c *console, command *cobra.Command, checkUsage string) *cobra.Command {
	const day = 24 * time.Hour
	command.Long += asksHelp
	command.Flags().BoolVar(&r.check, "check", false, checkUsage)
	command.Flags().Uint16Var(&r.days, "min-age", uint16(plan.DefaultMinAge/day), "take only a release that is this many `DAYS` old")
	command.Flags().StringVar(&r.file, "file", "", "take only this `FILE`, such as a plugin's or an example")
	newServerCommand(c, command, func(p plan.Planner, scope plan.Scope, args []string) (plan.Plan, error) {
		if err := r.chooseFile(&scope); err != nil {
			return plan.Plan{}, err
		}
		r.Servers = args
		r.Now = time.Now()
		r.MinAge = time.Duration(r.days) * day
		planned, err := r.plan(command.Context(), p, scope)
		r.pins = planned.Pins
		return planned, err
	})
	writeAndReport := command.RunE
	command.RunE = func(command *cobra.Command, args []string) error {
		if r.check {
			_ = command.Flags().Set("dry-run", "true")
		}
		if err := writeAndReport(command, args); err != nil || !slices.ContainsFunc(r.pins, r.fails) {
			return err
		}
		return exitStatus(statusFindings)
	}
	return command
}

func (r *pinRun) chooseFile(scope *plan.Scope) error {
	if r.file == "" {
		return nil
	}
	if scope.User || len(scope.To) > 0 {
		return errors.New("--file takes one file, so it goes with neither --to nor --user")
	}
	w, err := newWorkspace("")
	if err != nil {
		return err
	}
	scope.File = w.locate(r.file)
	scope.Alone = true
	return nil
}

func (r *pinRun) plan(ctx context.Context, p plan.Planner, scope plan.Scope) (plan.Plan, error) {
	planned, err := p.Pin(r.Pinning, scope)
	isOffline := r.check && !r.Update
	if err != nil || isOffline || len(planned.Queries) == 0 {
		return planned, err
	}
	var progress func(done, all int)
	if takesEscapes(os.Stderr) {
		progress = showLookups
	}
	ctx, stop := untilInterrupted(ctx)
	defer stop()
	r.Answers = release.Find(ctx, planned.Queries, progress)
	if ctx.Err() != nil {
		return plan.Plan{}, errors.New("interrupted; nothing was written")
	}
	return p.Pin(r.Pinning, scope)
}

func (r *pinRun) fails(pin plan.Pin) bool {
	isUnpinned := pin.Floats && !r.Update
	needsWork := isUnpinned || pin.State == plan.PinChanged
	failsCheck := r.check && needsWork
	return failsCheck || pin.State == plan.PinFailed
}

func showLookups(done, all int) {
	fmt.Fprint(os.Stderr, "\r\x1b[K")
	if done < all {
		fmt.Fprintf(os.Stderr, "Looking up: %d of %d done", done, all)
	}
}
