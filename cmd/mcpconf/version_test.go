package main

import (
	"runtime/debug"
	"testing"
)

func TestVersionGivesTheCommit(t *testing.T) {
	const revision = "1d0f79b5c2e8a4471d0f79b5c2e8a4471d0f79b5"
	for _, c := range []struct{ module, revision, want string }{
		{"(devel)", revision, "devel+1d0f79b"},
		{"v1.2.0", revision, "1.2.0+1d0f79b"},
		{"v0.0.0-20261231040000-1d0f79b5c2e8", revision, "0.0.0-20261231040000-1d0f79b5c2e8"},
		{"(devel)", "", "devel"},
		{"", "", "devel"},
	} {
		info := &debug.BuildInfo{Main: debug.Module{Version: c.module}, Settings: []debug.BuildSetting{{Key: "vcs.revision", Value: c.revision}}}
		if got := versionOf(info); got != c.want {
			t.Errorf("%s at %q: got %s, want %s", c.module, c.revision, got, c.want)
		}
	}
}
