package main

import (
	"cmp"
	"fmt"
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"
)

// The linker sets these in a release.
var version, commit string

func currentVersion() string {
	info, ok := debug.ReadBuildInfo()
	if !ok {
		info = &debug.BuildInfo{}
	}
	return versionOf(info)
}

// versionOf returns one word with the version and the commit, such as 1.2.0+1d0f79b.
func versionOf(info *debug.BuildInfo) string {
	settings := map[string]string{}
	for _, setting := range info.Settings {
		settings[setting.Key] = setting.Value
	}
	number := cmp.Or(version, strings.Trim(info.Main.Version, "v()"), "devel")
	short := fmt.Sprintf("%.7s", cmp.Or(commit, settings["vcs.revision"]))
	if strings.Contains(number, short) {
		return number // a pseudo-version has the commit already, and a build outside git has none
	}
	return number + "+" + short
}

func newVersionCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:               "version",
		Short:             "Print the version and the commit",
		Args:              cobra.NoArgs,
		ValidArgsFunction: cobra.NoFileCompletions,
		Run:               func(*cobra.Command, []string) { fmt.Fprintln(c.out, "mcpconf version", currentVersion()) },
	}
}
