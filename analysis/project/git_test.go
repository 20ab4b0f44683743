package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// checkout runs a shell script with the real git in a scratch folder, and returns a view of the disk and that folder's path in it.
func checkout(t *testing.T, script string) (*Project, string) {
	t.Helper()
	for _, program := range []string{"git", "sh"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skip(err)
		}
	}
	folder := t.TempDir()
	command := exec.CommandContext(t.Context(), "sh", "-ec", script)
	command.Dir, command.Env = folder, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + folder, "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	volume := filepath.VolumeName(folder)
	home := filepath.ToSlash(folder[len(volume)+1:])
	return &Project{FS: os.DirFS(volume + "/"), Machine: Machine{Folder: func(name string) string {
		return map[string]string{"HOME": home}[name]
	}}}, home
}

const commit = "git -c user.name=a -c user.email=a@example.com commit -qm a"

func TestTracked(t *testing.T) {
	long := strings.Repeat("long", 40)
	files := "mkdir -p a/" + long + " b; touch a/" + long + "/x a/mcp.json a/mcp.jsonc b/mcp.json b/new; git add a b/mcp.json; "
	for name, script := range map[string]string{
		"version 2":   "git init -q p; cd p; " + files,
		"version 3":   "git init -q p; cd p; " + files + "touch 0; git add -N 0",
		"version 4":   "git init -q p; cd p; " + files + "git update-index --index-version 4",
		"SHA-256":     "git init -q --object-format=sha256 p; cd p; " + files,
		"split":       "git init -q p; cd p; " + files + "git update-index --split-index",
		"a .git file": "git init -q --separate-git-dir elsewhere p; cd p; " + files,
		"worktree":    "git init -q main; cd main; " + commit + " --allow-empty; git worktree add -q ../p; cd ../p; " + files,
	} {
		t.Run(name, func(t *testing.T) {
			p, folder := checkout(t, script)
			for file, want := range map[string]bool{"a/mcp.json": true, "a/mcp.jsonc": true, "b/mcp.json": true, "b/new": false, "a/mcp": false} {
				if got := p.Tracked(folder + "/p/" + file); got != want {
					t.Errorf("Tracked(%s) = %v", file, got)
				}
			}
		})
	}
}

func TestExcludesOfAWorktreeAndOfTheUser(t *testing.T) {
	const worktree = "git init -q main; cd main; " + commit + " --allow-empty; git worktree add -q ../p; echo /mine >> .git/info/exclude; cd ..; "
	for _, global := range []string{
		"mkdir -p .config/git; echo global > .config/git/ignore",
		"echo global > rules; git config --global core.excludesFile '~/rules'",
	} {
		p, folder := checkout(t, worktree+global)
		if !p.GitIgnored(folder+"/p/mine") || p.GitIgnored(folder+"/p/a/global") {
			t.Error("without Local, info/exclude counts and the user's rules do not")
		}
		if local := (&Project{FS: p.FS, Machine: p.Machine, Local: true}); !local.GitIgnored(folder + "/p/a/global") {
			t.Errorf("with Local, the user's rules do not count after: %s", global)
		}
	}
}

func TestGitAgreesOnWhatIsShared(t *testing.T) {
	const start = "git init -q p; cd p; mkdir out; touch out/mcp.json; echo mcp.json > ~/rules; "
	const more = `printf '[core] ; notes\n\texcludesFile = "~/rules" # notes\n' > ~/more; `
	for _, script := range []string{
		"ln -s ../rules .gitignore",
		"git config --global core.excludesFile '~/rules'; git config core.excludesFile ''",
		"mkdir -p ~/.config/git; cp ~/rules ~/.config/git/ignore; git config core.excludesFile ''",
		"git config other.excludesFile '~/rules'",
		"git add out; " + commit + "; git sparse-checkout set --sparse-index in; cp ~/rules .gitignore",
		"echo MCP.json > .gitignore",
		more + "git config --global 'includeIf.gitdir:~/other/.path' more",
		"echo MCP.json > .gitignore; git config core.ignorecase true",
		more + "git config --global include.path more",
		more + "git config --global 'includeIf.gitdir:~/p/.path' '~/more'",
		more + "git config --global 'includeIf.gitdir/i:P/.path' more",
		more + "git config --global 'includeIf.gitdir:p/.git.path' more",
	} {
		p, folder := checkout(t, start+script+"; git ls-files --cached --others --exclude-standard out/mcp.json > ~/shared")
		p.Local = true
		answer, _ := p.Read(folder + "/shared")
		name := folder + "/p/out/mcp.json"
		if isShared := p.Tracked(name) || !p.GitIgnored(name); isShared != (answer != "") {
			t.Errorf("shared is %v after: %s", isShared, script)
		}
	}
}

func TestATrackedConfigInAnIgnoredFolderIsFound(t *testing.T) {
	p, folder := checkout(t, `git init -q; mkdir -p out/a out/b; echo '{"mcpServers": {}}' | tee out/a/.mcp.json out/b/.mcp.json
		git add out/a; echo out > .gitignore`)
	if got, err := p.Files(folder, nil); err != nil || !slices.Equal(got, []string{folder + "/out/a/.mcp.json"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func FuzzParseIndex(f *testing.F) {
	for _, version := range "\x02\x04" {
		f.Add("DIRC\x00\x00\x00" + string(version) + "\xff\xff\xff\xff" + strings.Repeat("\xff", 70) + "\x00" + strings.Repeat("a", 66))
	}
	f.Fuzz(func(t *testing.T, data string) {
		if names, _ := parseIndex(data, 20); len(names) > len(data)/62 {
			t.Errorf("%d names in %d bytes", len(names), len(data))
		}
	})
}
