package probe

import (
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"mcpconf/analysis/launch"
	"mcpconf/analysis/project"
)

const serversAtOnce = 8

// Trial is one server, and what came of probing it.
type Trial struct {
	Launch launch.Launch
	Result
	// Exposure has the tools as the host would present them.
	Exposure launch.Exposure
}

// RunAll probes servers, several at once, and returns their trials in the same order. The user must have agreed to each.
// When it returns, every process that it started has ended.
func RunAll(ctx context.Context, servers []launch.Launch, options Options) []Trial {
	var mutex sync.Mutex
	done := 0
	trials := make([]Trial, len(servers))
	var running errgroup.Group
	running.SetLimit(serversAtOnce)
	for i, server := range servers {
		running.Go(func() error {
			trials[i] = Trial{Launch: server, Result: Run(ctx, server, options)}
			mutex.Lock()
			defer mutex.Unlock()
			done++
			if options.Progress != nil {
				options.Progress(done)
			}
			return nil
		})
	}
	_ = running.Wait() // the errors are in the results
	expose(trials)
	return trials
}

// expose takes the servers of a file together, since their tools can collide.
func expose(trials []Trial) {
	byFile := map[*project.Document][]*Trial{}
	for i := range trials {
		t := &trials[i]
		t.Exposure = launch.Unchanged(t.Tools)
		// A server that listed nothing because it failed must not make its filters look idle.
		hasListed := t.Status == OK || len(t.Tools) > 0
		if hasListed && t.Launch.File != nil {
			byFile[t.Launch.File] = append(byFile[t.Launch.File], t)
		}
	}
	for file, trials := range byFile {
		offered := map[string][]string{}
		for _, t := range trials {
			offered[t.Launch.Name] = t.Tools
		}
		exposures := launch.Expose(file, offered)
		for _, t := range trials {
			if exposure := exposures[t.Launch.Name]; exposure != nil {
				t.Exposure = *exposure
			}
		}
	}
}
