// Package release asks the user's own npm, uv or pip, and docker or crane for the releases of packages,
// so that their mirrors and logins hold. It runs no package's code.
package release

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"
	"golang.org/x/sync/errgroup"

	"mcpconf/analysis/lazy"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/model"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/secret"
)

const (
	atOnce  = 6
	timeout = 2 * time.Minute
)

// Find answers each query. Progress, unless nil, is told how many of them are done.
func Find(ctx context.Context, queries []plan.Query, progress func(done, all int)) map[plan.Query]plan.Release {
	answers := map[plan.Query]plan.Release{}
	distinct := map[plan.Query]bool{}
	for _, query := range queries {
		distinct[query] = true
	}
	tell := func() {
		if progress != nil {
			progress(len(answers), len(distinct))
		}
	}
	tell()
	a := &asker{ctx: ctx}
	var lock sync.Mutex
	var group errgroup.Group
	group.SetLimit(atOnce)
	for query := range distinct {
		group.Go(func() error {
			release := a.answer(query)
			lock.Lock()
			defer lock.Unlock()
			answers[query] = release
			tell()
			return nil
		})
	}
	_ = group.Wait() // a failure is an answer
	return answers
}

// An asker runs each command once, however many queries need it.
type asker struct {
	ctx     context.Context
	results sync.Map
}

func (a *asker) answer(query plan.Query) plan.Release {
	query.Folder = disk.OSPath(query.Folder)
	find := map[model.Operand]func(plan.Query) (plan.Release, error){model.NPM: a.npm, model.PyPI: a.python, model.Image: a.image}[query.Registry]
	release, err := find(query)
	if err != nil {
		return plan.Release{Failure: brief(err.Error())}
	}
	for i, warning := range release.Warnings {
		release.Warnings[i] = brief(warning)
	}
	return release
}

// brief makes one line of a stranger's text.
func brief(text string) string {
	const longest = 300
	runes := []rune(secret.Redact(strings.Join(strings.Fields(text), " ")))
	if len(runes) > longest {
		return string(runes[:longest]) + "…"
	}
	return string(runes)
}

// nowhere is a folder that no project reaches into. In a project, uv would run the Python of its .venv; and uvx reads none of its settings.
const nowhere = string(filepath.Separator)

// A command is a program to run in a folder.
type command struct {
	folder, input string
	words, env    []string
}

type output struct{ stdout, stderr string }

func (a *asker) run(c command) (output, error) {
	once, _ := a.results.LoadOrStore(fmt.Sprintf("%q", c), sync.OnceValues(func() (output, error) { return c.run(a.ctx) }))
	return once.(func() (output, error))()
}

func (c command) run(ctx context.Context) (output, error) {
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	var stdout, stderr bytes.Buffer
	process := exec.CommandContext(ctx, c.words[0], c.words[1:]...)
	process.Dir = c.folder
	// Without the last, npm.cmd would look for node in the project first.
	process.Env = slices.Concat(os.Environ(), c.env, []string{"NO_COLOR=1", "npm_config_update_notifier=false", "NoDefaultCurrentDirectoryInExePath=1"})
	process.Stdin = strings.NewReader(c.input)
	process.Stdout = &stdout
	process.Stderr = &stderr
	process.WaitDelay = time.Second
	err := process.Run()
	out := output{stdout.String(), stderr.String()}
	switch {
	case errors.Is(err, exec.ErrNotFound):
		err = fmt.Errorf("%s %w", c.words[0], errNotInstalled)
	case ctx.Err() != nil:
		err = fmt.Errorf("%s gave no answer in %s", c.words[0], timeout)
	case err != nil:
		said := cmp.Or(gjson.Get(out.stdout, "error.summary").Str, noise().ReplaceAllString(out.stderr, ""), err.Error())
		err = fmt.Errorf("%s: %s", c.words[0], said)
	}
	return out, err
}

var (
	errNotInstalled = errors.New("is not installed")
	errTooNew       = errors.New(`no release that fits is old enough; a lower --min-age takes a newer one`)
	// noise matches the warnings before a failure, and crane's log.
	noise         = lazy.Regexp(`(?im)^((npm )?warn(ing)?\b|\d{4}/\d\d/\d\d ).*\n`)
	lacksBuildx   = lazy.Regexp(`unknown flag: --format|not a docker command|unknown command`)
	digestPattern = lazy.Regexp(`^sha256:[0-9a-f]{64}$`)
)

// image finds the digest of the index, which serves every processor.
func (a *asker) image(query plan.Query) (plan.Release, error) {
	name := query.Name + ":" + cmp.Or(query.Range, "latest")
	out, err := a.run(command{folder: nowhere, words: []string{"docker", "buildx", "imagetools", "inspect", name, "--format", "{{json .Manifest}}"}})
	digest := gjson.Get(out.stdout, "digest").Str
	if err != nil {
		hasBuildx := !errors.Is(err, errNotInstalled) && !lacksBuildx().MatchString(out.stderr)
		out, craneErr := a.run(command{folder: nowhere, words: []string{"crane", "digest", name}})
		switch {
		case craneErr == nil:
			digest = strings.TrimSpace(out.stdout)
		case hasBuildx:
			return plan.Release{}, err
		case errors.Is(craneErr, errNotInstalled):
			return plan.Release{}, errors.New("neither docker buildx nor crane is installed")
		default:
			return plan.Release{}, craneErr
		}
	}
	if !digestPattern().MatchString(digest) {
		return plan.Release{}, errors.New("the answer holds no digest")
	}
	return plan.Release{Version: digest}, nil
}
