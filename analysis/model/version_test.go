package model

import (
	"cmp"
	"strings"
	"testing"
)

func TestVersionsAreOrdered(t *testing.T) {
	ordered := strings.Fields("latest 0.9 1.0.0-beta.2 1.0.0-beta.10 1.0.0rc1 v1.0.0 1.0.post1 1.0.1 1.10.0 2025.8.15 2025.8.15.91819")
	for i, a := range ordered {
		for j, b := range ordered {
			if got := CompareVersions(a, b); got != cmp.Compare(i, j) {
				t.Errorf("%s and %s compare as %d", a, b, got)
			}
		}
	}
}

func TestWhatIsPinnedAndWhatMayBeLookedUp(t *testing.T) {
	for line, want := range map[string][2]bool{
		"npx a@1.2.3":                            {true, true},
		"npx @s/a@1.2":                           {false, true},
		"npx a@^1||2":                            {false, true},
		"npx acme/a#1f2e3d":                      {true, false},
		"npx a@npm:b":                            {false, false},
		"npx a@b.tgz":                            {false, false},
		"npx -p=-a b":                            {false, false},
		"npx a&b":                                {false, false},
		"uvx a[x]==1.2":                          {true, true},
		"uvx a==1.*":                             {false, true},
		"uvx a@--index=b":                        {false, false},
		"uvx --from git+ssh://git@example.com/a": {false, false},
		"uvx --from git+https://example.com/a@1.0": {true, false},
		"docker run a:5000/b:1.2.3":                {false, true},
		"docker run b:1@sha256:00":                 {true, true},
		"docker run -- -b":                         {false, false},
	} {
		words := strings.Fields(line)
		pkg := Running(words[0], words[1:]).Packages()[0]
		if got := [2]bool{pkg.IsPinned(), pkg.InRegistry()}; got != want {
			t.Errorf("%s: pinned and in a registry are %v", line, got)
		}
	}
}
