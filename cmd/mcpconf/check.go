package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/sync/errgroup"

	"mcpconf/analysis/check"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/live/disk"
	"mcpconf/analysis/plan"
	"mcpconf/analysis/project"
	"mcpconf/cmd/mcpconf/internal/report"
)

// checker is one run of "check".
type checker struct {
	*console
	*workspace
	host, format, failOn, stdinPath string
	fix, unsafeFixes, diff          bool
	user, local, hints              bool
	rules                           []string

	// failures are the files that could not be read or written.
	failures []report.Failure

	// status only rises.
	status exitStatus
	// own holds the user-level files, which may be links to anywhere.
	own []string
	// fixed holds the files that this run rewrote.
	fixed map[string]bool
	// variables holds those that the user has to set after a file's fixes.
	variables map[string][]string
	// refused holds the files whose fixes would do harm.
	refused []string
}

func newCheckCommand(c *console) *cobra.Command {
	k := &checker{console: c, fixed: map[string]bool{}, variables: map[string][]string{}}
	command := &cobra.Command{
		Use:   "check [PATH...]",
		Short: "Check files, or every MCP config under a folder",
		Example: `  mcpconf check
  mcpconf check --fix .cursor/mcp.json
  mcpconf check --user --local`,
		PreRunE: func(_ *cobra.Command, args []string) error { return k.validate(args) },
		RunE:    func(_ *cobra.Command, args []string) error { return k.run(args) },
	}
	addHostFlag(command, &k.host, "read the named files as the host with this `ID` does; in a folder, skip other hosts' files")
	addChoice(command, &k.format, "format", "output format", "text", "json", "sarif", "github")
	addChoice(command, &k.failOn, "fail-on", "the least severity that gives status 1", "warning", "error")
	flags := command.Flags()
	flags.BoolVar(&k.fix, "fix", false, "apply the safe fixes, and report what is left")
	flags.BoolVar(&k.unsafeFixes, "unsafe-fixes", false, "with --fix or --diff, also take fixes that are a guess or lose something")
	flags.BoolVar(&k.diff, "diff", false, "show the fixes as a diff, and write nothing")
	flags.StringVar(&k.stdinPath, "stdin-path", "", "check standard input as if it were the file at `PATH`")
	flags.BoolVar(&k.user, "user", false, "check the user-level files")
	flags.BoolVar(&k.local, "local", false, "take your user-level files into account, and report what this machine lacks")
	flags.BoolVar(&k.hints, "hints", false, "in text, show the hints instead of counting them")
	flags.StringSliceVar(&k.rules, "rule", nil, "only the findings and fixes of the rule with this `ID`; may be repeated")
	completeFlag(command, "rule", func(command *cobra.Command, _ []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		return completeRules(command, nil, typed)
	})
	return command
}

func (k *checker) validate(args []string) error {
	switch {
	case k.unsafeFixes && !k.fix && !k.diff:
		return errors.New("--unsafe-fixes needs --fix or --diff")
	case k.diff && k.format != "text":
		return errors.New("--diff cannot be used with --format " + k.format)
	case slices.Contains(args, "-"):
		return errors.New("to check standard input, name the file that it stands for with --stdin-path PATH")
	case k.stdinPath != "" && len(args) > 0, k.stdinPath != "" && k.user:
		return errors.New("--stdin-path cannot be used with a PATH or --user")
	}
	for _, id := range k.rules {
		if _, err := findRule(id); err != nil {
			return err
		}
	}
	return nil
}

func (k *checker) run(args []string) (err error) {
	k.workspace, err = newWorkspace(k.host, append([]string{k.stdinPath}, args...)...)
	if err != nil {
		return err
	}
	k.files.Local = k.local
	var files []string
	if k.stdinPath == "" {
		files = k.find(args)
	} else if files, err = k.readStdin(); err != nil {
		return err
	}

	out, style := io.Writer(k.out), k.style
	printsFixedText := k.fix && k.stdinPath != ""
	if k.diff || printsFixedText { // standard output is taken
		out, style = k.stderr, k.errStyle
	}
	if k.fix || k.diff {
		files = k.fixAll(files)
	}
	checked := k.checkAll(files)
	k.print(out, style, checked)
	k.nameIdleRules()
	if len(checked) == 0 && k.status == 0 {
		if k.format == "json" || k.format == "sarif" {
			out = k.stderr
		}
		fmt.Fprintf(out, "No MCP config found in %s.\n", report.Plain(k.searched(args)))
		if len(args) == 0 && !k.user && k.stdinPath == "" {
			k.pointToProject(out)
			k.pointToDoctor(out)
		}
	}

	if counts := report.Severities(checked); counts["error"] > 0 || counts[k.failOn] > 0 {
		k.status = max(k.status, statusFindings)
	}
	return k.status
}

// fail reports trouble with one file, and lets the others be checked.
func (k *checker) fail(err error) {
	k.complain(err)
	for _, cause := range causes(err) {
		failure := report.Failure{Message: describeError(cause)}
		if pathError, ok := errors.AsType[*fs.PathError](cause); ok {
			failure.Path = k.name(k.locate(pathError.Path))
		}
		k.failures = append(k.failures, failure)
	}
	if _, refused := errors.AsType[*disk.Refusal](err); refused {
		k.status = max(k.status, statusFindings)
	} else {
		k.status = statusTrouble
	}
}

func (k *checker) find(args []string) []string {
	if len(args) == 0 && !k.user {
		args = []string{"."}
	}
	var files []string
	for _, argument := range args {
		found, err := k.expand(argument)
		if err != nil {
			k.fail(err)
		}
		files = append(files, found...)
	}
	if k.user {
		k.own = append(k.files.UserFiles(), k.files.UnreadUserFiles()...)
		files = append(files, k.own...)
	}
	seen := map[string]bool{}
	return slices.DeleteFunc(files, func(file string) bool {
		isRepeat := seen[file]
		seen[file] = true
		return isRepeat
	})
}

// searched says where the configs were looked for.
func (k *checker) searched(args []string) string {
	switch {
	case k.stdinPath != "":
		return "standard input"
	case k.user:
		args = append(args, "the user-level files")
	case len(args) == 0:
		return "this folder"
	}
	return strings.Join(args, ", ")
}

// pointToProject names the configs in the folders above, for someone who is in a subfolder.
func (k *checker) pointToProject(out io.Writer) {
	folder, paths := layer.ConfigsAbove(k.files, k.locate("."))
	var names []string
	for _, path := range paths {
		names = append(names, k.name(path))
	}
	if len(names) > 0 {
		command := "mcpconf check " + k.name(folder)
		fmt.Fprintf(out, "The project has %s; run %q.\n", report.Plain(strings.Join(names, ", ")), command)
	}
}

// pointToDoctor is for someone whose trouble is in a file of their own.
func (k *checker) pointToDoctor(out io.Writer) {
	if len(k.files.UserFiles()) > 0 || len(k.files.UnreadUserFiles()) > 0 {
		fmt.Fprintln(out, `You have user-level configs, which were not checked. If a server does not work, run "mcpconf doctor".`)
	}
}

// nameIdleRules says which of the rules of --rule could have found nothing, and what each needs.
func (k *checker) nameIdleRules() {
	for _, r := range check.Rules() {
		switch {
		case !slices.Contains(k.rules, r.ID):
		case r.IsLocal() && !k.local:
			fmt.Fprintf(k.stderr, "The rule %s did not run: it looks at this machine, and so needs --local.\n", r.ID)
		case k.files.Settings(k.locate(".")).Severity(r.ID) == diag.Off:
			fmt.Fprintf(k.stderr, "The rule %s did not run: it is \"off\" under \"rules\" in %s.\n", r.ID, project.SettingsName)
		}
	}
}

func (k *checker) readStdin() ([]string, error) {
	// One byte past the limit is enough to get the diagnostic that names it.
	text, err := io.ReadAll(io.LimitReader(os.Stdin, disk.MaxFileSize+1))
	if err == nil && len(text) > disk.MaxFileSize && k.fix && !k.diff {
		err = errors.New("standard input is larger than 16 MiB")
	}
	file := k.locate(k.stdinPath)
	k.files.Buffers = map[string]string{file: string(text)}
	return []string{file}, err
}

// each calls work for all files in parallel. It returns the results in order, without those that failed.
func each[T any](k *checker, files []string, work func(check.Checker, string) (T, error)) ([]string, []T) {
	results := make([]T, len(files))
	failures := make([]error, len(files))
	c := check.Checker{Files: k.files, Local: k.local, Rules: k.rules}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range files {
		group.Go(func() error {
			results[i], failures[i] = work(c, file)
			return nil
		})
	}
	_ = group.Wait()

	var done []string
	kept := results[:0]
	for i, err := range failures {
		if err != nil {
			k.fail(err)
			continue
		}
		done = append(done, files[i])
		kept = append(kept, results[i])
	}
	return done, kept
}

func (k *checker) checkAll(files []string) []report.File {
	_, checked := each(k, files, func(c check.Checker, file string) (report.File, error) {
		diagnostics, err := c.Check(file)
		if err != nil {
			return report.File{}, err
		}
		d, err := c.Files.Open(file)
		if err != nil {
			return report.File{}, err
		}
		if slices.Contains(k.refused, file) {
			for i := range diagnostics {
				diagnostics[i].Fixes = nil
			}
		}
		result := report.NewFile(file, d.HostID(), diagnostics, func(path string) report.Source {
			text, _ := c.Files.Read(path) // a place in a file that cannot be read is its start
			return report.Source{Path: k.name(path), Label: k.label(path), Text: text}
		})
		result.Fixed = k.fixed[file]
		result.Variables = k.variables[file]
		return result, nil
	})
	return slices.DeleteFunc(checked, func(file report.File) bool {
		return file.Host == "" && len(file.Diagnostics) == 0 && !file.Fixed
	})
}

func (k *checker) print(out io.Writer, style report.Style, files []report.File) {
	switch {
	case k.diff:
		report.Summary(out, files)
	case k.format == "json":
		report.CheckJSON(out, files, k.failures)
	case k.format == "sarif":
		report.SARIF(out, files, k.failures, check.Rules(), currentVersion())
	case k.format == "github":
		report.GitHub(out, files)
	default:
		style.CheckText(out, files, k.hints || len(k.rules) > 0)
	}
}

// fixAll writes, prints or diffs the fixes, and returns the files that could be read.
func (k *checker) fixAll(files []string) []string {
	files, changes := each(k, files, func(c check.Checker, file string) (check.Fixed, error) {
		return c.Fix(file, k.unsafeFixes)
	})
	for i, file := range files {
		change := changes[i]
		changed := len(change.Edits) > 0
		k.variables[file] = change.Variables
		if change.Refusal != "" {
			k.refused = append(k.refused, file)
			k.complain(fmt.Errorf("%s is not fixed, because of %s", k.name(file), change.Refusal))
		}
		switch {
		case k.diff && changed:
			k.style.Diff(k.out, report.Unified(k.name(file), change.Change))
			k.status = max(k.status, statusFindings)
		case k.diff:
		case k.stdinPath != "":
			if changed {
				k.files.Buffers = map[string]string{file: change.After}
			}
			fmt.Fprint(k.out, k.files.Buffers[file])
		case changed:
			k.saveOnce(file, change.Change)
		}
	}
	hasEdits := func(change check.Fixed) bool { return len(change.Edits) > 0 }
	if !k.diff && slices.ContainsFunc(changes, hasEdits) {
		k.reload()
		for i, file := range files {
			if k.fixed[file] {
				k.keepRecord(changes[i].Change)
			}
		}
	}
	return files
}

// keepRecord comes after all the fixes, since several files may share one record.
func (k *checker) keepRecord(fix plan.Change) {
	d, err := k.files.Open(fix.Path)
	if err != nil {
		return // checking it reports that
	}
	for _, change := range k.planner().RecordAfter(d.Root, fix) {
		change.Path = disk.OSPath(change.Path)
		batch := disk.Batch{Root: disk.OSPath(d.Root), User: k.files.AtHome(d), Changes: []plan.Change{change}}
		if err := uninterrupted(func() error { return k.journal.Write(batch) }); err != nil {
			k.fail(err)
		}
		k.reload()
	}
}

// saveOnce passes over a file that two hosts share through a link, if it has been fixed under its other name.
func (k *checker) saveOnce(file string, change plan.Change) {
	err := k.save(file, change)
	if err == nil {
		k.fixed[file] = true
		return
	}
	for other := range k.fixed {
		if k.files.SameFile(file, other) {
			return
		}
	}
	delete(k.variables, file)
	k.fail(err)
}

func (k *checker) save(file string, change plan.Change) error {
	d, err := k.files.Open(file)
	if err != nil {
		return err
	}
	change.Path = disk.OSPath(file)
	batch := disk.Batch{Root: disk.OSPath(d.Root), User: k.files.AtHome(d), Changes: []plan.Change{change}}
	if slices.Contains(k.own, file) {
		batch.Root = ""
	}
	return uninterrupted(func() error { return k.journal.Write(batch) })
}
