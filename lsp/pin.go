package lsp

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"go.lsp.dev/protocol"

	"mcpconf/analysis/live/release"
	"mcpconf/analysis/model"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
)

// pinOffers has an action for an entry that fetches a package. Nobody is asked about it until the user picks one.
func (w *workspace) pinOffers(file *project.Document, entry *model.Server) []offer {
	packages := slices.DeleteFunc(entry.Packages(), func(pkg model.Package) bool {
		return !pkg.InRegistry() || w.files().RunsInstalled(file, entry, pkg)
	})
	switch args := (arguments{Server: &entry.Name}); {
	case len(packages) == 0:
		return nil
	case slices.ContainsFunc(packages, func(pkg model.Package) bool { return w.files().Floats(file, entry, pkg) }):
		return []offer{{"Pin to the newest version", commandPin, args}}
	default:
		return []offer{{"Update to the newest version", commandUpdate, args}}
	}
}

// pinning returns the command that pins a server, or updates its pin, in every config.
func pinning(update bool) commandFunc {
	return func(s *server, ctx context.Context, d *document, args arguments) error {
		if args.Untrusted {
			return errors.New("a workspace chooses which registry is asked, so trust this one first")
		}
		options := plan.Pinning{Update: update, Now: time.Now(), MinAge: plan.DefaultMinAge}
		if args.Server != nil {
			options.Servers = []string{*args.Server}
		}
		scope := s.scope(d, args.Hosts)
		makePlan := func(p plan.Planner) (plan.Plan, error) { return p.Pin(options, scope) }
		planned, err := s.plan(makePlan)
		if err != nil {
			return err
		}
		err = s.withProgress(ctx, "Looking up the newest versions", func(ctx context.Context) { options.Answers = release.Find(ctx, planned.Queries, nil) })
		if err != nil {
			return err
		}
		if planned, err = s.plan(makePlan); err != nil {
			return err
		}
		if len(planned.Changes()) > 0 {
			if err := s.carryOut(ctx, d, makePlan, atOnce); err != nil {
				return err
			}
		}
		message := strings.Join(planned.PinLines(), "; ")
		kind := protocol.MessageTypeInfo
		for _, pin := range planned.Pins {
			if pin.State == plan.PinFailed {
				return errors.New(message)
			} else if pin.State == plan.PinSkipped || pin.Warnings != nil {
				kind = protocol.MessageTypeWarning
			}
		}
		s.show(kind, message)
		return nil
	}
}
