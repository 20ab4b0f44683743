package model

import (
	"maps"
	"slices"
	"strings"
	"sync"
)

// Operand is the kind of thing that a launcher starts.
type Operand uint8

// The kinds of operand. The zero value is for a program that is not known to start another.
const (
	Program Operand = iota + 1
	NPM
	PyPI
	Image
	Container // one that runs already; a program follows it
	Script
	Nothing // it installs, and ends
)

// Unlisted is what a launcher makes of an option that is not among its own.
type Unlisted uint8

// What becomes of an unlisted option. The first two are for a launcher whose lists are not complete.
const (
	Uncertain Unlisted = iota
	Valued
	Dropped
	Refused
)

// Launcher is how a program that starts another reads its arguments.
type Launcher struct {
	// About describes it in a sentence.
	About       string
	Starts      Operand
	Subcommands map[string]*Launcher
	// OtherCommands completes Subcommands, where the whole list is known.
	OtherCommands []string
	Unlisted      Unlisted
	// Refuses lists the options that it dies of, though they are a sibling's.
	Refuses []string
	// Terminal says what it takes to attach a container's input.
	Terminal Terminal
	// Interleaved is set when it takes options from after the operand too, up to "--".
	Interleaved bool
	// PrefersInstalled is set when a bare name runs the project's own copy, if there is one.
	PrefersInstalled bool

	valued, switches []string
	// packageOptions name the package, so that the operand is one of its programs.
	packageOptions []string
	// lineOptions make the operand a whole command line.
	lineOptions []string
	// optionMark starts an option, when that is not "-".
	optionMark string
	// clusters is set when "-it" is "-i" and "-t".
	clusters bool
	// hasCommands is set on an interpreter whose operand may be no file, as in "bun run".
	hasCommands bool
	// hasShell is set on a wrapper that hands its words to a shell, so that "&&" among them is an operator.
	hasShell bool
	// keepsFolder is set on a wrapper that runs its program in the same folder of the same machine.
	keepsFolder bool
}

// Terminal is how a container is attached.
type Terminal uint8

// The ways to attach.
const (
	NeedsInput     Terminal = iota + 1 // only with "-i", and never with "-t"
	RefusesTTY                         // by default, and never with "-t"
	AttachesAlways                     // "-t" does no harm
)

// Knows reports whether an option is the launcher's own. Most take "--no-" before one, or a part of its name.
func (l *Launcher) Knows(option string) bool {
	return strings.HasPrefix(option, "--no-") || listed(l.switches, option) || listed(l.lineOptions, option) || l.listsValued(option)
}

func listed(options []string, option string) bool {
	return slices.ContainsFunc(options, func(own string) bool {
		abbreviates := len(option) > len("--name") && strings.HasPrefix(own, option)
		return own == option || abbreviates
	})
}

func (l *Launcher) listsValued(option string) bool {
	return listed(l.valued, option) || slices.Contains(l.packageOptions, option)
}

// TakesValue reports whether the word after an option is its value.
func (l *Launcher) TakesValue(option string) bool {
	if slices.Contains(l.switches, option) {
		return false
	}
	return l.Unlisted == Valued || l.listsValued(option)
}

// LauncherNamed passes over a version in the name, as in "python3.12".
func LauncherNamed(program string) (*Launcher, bool) {
	launcher, ok := launchers()[strings.TrimRight(program, "0123456789.")]
	return launcher, ok
}

type commands = map[string]*Launcher

var words = strings.Fields

// Checked against npm 11, bun 1.4, pnpm 10 and 12, uv 0.12, pipx 1.10, docker 28 and Compose 5.
var launchers = sync.OnceValue(func() commands {
	all := commands{
		"cmd": {
			About: "The Windows shell. After `/c` comes the command to run.", Starts: Program, optionMark: "/", keepsFolder: true, hasShell: true,
			switches: words("/c /k /d /s /q"), lineOptions: words("/c /k"),
		},
		"env": {
			About: "Sets variables, and runs a program.", Starts: Program, keepsFolder: true,
			switches: words("- -i --ignore-environment"), valued: words("-u --unset"), lineOptions: words("-S --split-string"),
		},
		"exec": {Starts: Program},
		"wsl": {
			About: "Runs a program in Linux on Windows. Only the variables named in `WSLENV` reach it.", Starts: Program,
			Unlisted: Refused, hasShell: true,
			switches: words("-e --exec --system"), valued: words("-d --distribution --distribution-id -u --user --cd --shell-type"),
		},
		"node": {About: "Runs a JavaScript file.", Starts: Script, Refuses: words("-y --yes")},
		"ruby": {Starts: Script, hasCommands: true}, "php": {Starts: Script, hasCommands: true},
	}
	for _, name := range words("sh bash zsh dash ash") {
		all[name] = &Launcher{
			About: "A shell. The one argument after `-c` is its script.", Starts: Script, hasCommands: true, clusters: true,
			switches: words("-c -l -i -e -u -x --login --norc --noprofile"), valued: words("-o"), lineOptions: words("-c"),
		}
	}
	maps.Copy(all, nodeLaunchers())
	maps.Copy(all, pythonLaunchers())
	maps.Copy(all, containerLaunchers())
	return all
})

var installs = &Launcher{Starts: Nothing}

func nodeLaunchers() commands {
	npm := &Launcher{
		valued: words(`--registry --cache --prefix -C --loglevel --userconfig --globalconfig --node-options -w --workspace --before --tag
			--proxy --https-proxy --noproxy --ca --cafile --script-shell --shell --omit --include --install-strategy --min-release-age
			--min-release-age-exclude --allow-scripts --allow-git --allow-remote --allow-file --allow-directory --fetch-timeout
			--fetch-retries --logs-dir --logs-max --location --os --cpu --libc --maxsockets --scope --user-agent --cache-min --cache-max
			--fetch-retry-factor --fetch-retry-maxtimeout --fetch-retry-mintimeout --reg --audit-level --local-address --node-gyp
			--replace-registry-host --lockfile-version --umask --enjoy-by`),
		switches: words(`-y --yes -n --no -q --quiet -s --silent --verbose -d -dd -ddd -f --force -g --global --offline --prefer-offline
			--prefer-online --ignore-scripts --foreground-scripts --legacy-peer-deps --strict-peer-deps --engine-strict --strict-ssl
			--workspaces --include-workspace-root --if-present --audit --fund --progress --color --update-notifier --package-lock --save
			--ignore-existing --production --timing --dangerously-allow-all-scripts --strict-allow-scripts -h --help -v --version
			--bin-links --install-links --prefer-dedupe --rebuild-bundle --legacy-bundling --global-style --optional --unicode --ws --iwr
			--allow-scripts-pending --allow-scripts-pin --always-auth --unsafe-perm -yq -qy`),
	}
	npx := new(*npm)
	npx.About = "Fetches an npm package and runs it. All that follows the package goes to the server."
	npx.Starts = NPM
	npx.Unlisted = Dropped
	npx.PrefersInstalled = true
	npx.packageOptions = words("-p --package")
	npx.lineOptions = words("-c --call")

	exec := new(*npx)
	exec.About = "Fetches an npm package and runs it. Only what follows `--` goes to the server."
	exec.Interleaved = true

	bunx := new(*npx)
	bunx.Unlisted = Refused
	bunx.switches = slices.Concat(npx.switches, words("-b --bun"))

	dlx := new(*npx)
	dlx.Unlisted = Refused
	dlx.PrefersInstalled = false
	dlx.lineOptions = words("-c --shell-mode")
	dlx.valued = slices.Concat(npx.valued, words("--allow-build --reporter --dir --store-dir --filter"))
	dlx.switches = slices.Concat(npx.switches, words("--use-stderr --ignore-workspace --stream --aggregate-output"))

	yarn := new(*npx)
	yarn.Unlisted = Uncertain
	yarn.PrefersInstalled = false

	pnpm := &Launcher{valued: dlx.valued, switches: dlx.switches, packageOptions: dlx.packageOptions, lineOptions: dlx.lineOptions}
	pnpm.Subcommands = commands{"dlx": dlx, "add": installs, "install": installs, "i": installs}

	npm.Subcommands = commands{"exec": exec, "x": exec, "install": installs, "i": installs, "add": installs, "ci": installs}
	npm.OtherCommands = words(`run run-script start test restart stop init create explore access adduser audit bugs cache completion config
		dedupe deprecate diff dist-tag docs doctor edit explain fund get help link login logout ls list org outdated owner pack ping pkg
		prefix profile prune publish query rebuild repo root sbom search set team token uninstall unpublish update version view whoami`)
	return commands{
		"npm": npm, "npx": npx, "bunx": bunx, "pnpm": pnpm, "pnpx": dlx,
		"yarn": {Subcommands: commands{"dlx": yarn, "add": installs, "install": installs}},
		"bun":  {Starts: Script, hasCommands: true, Subcommands: commands{"x": bunx, "add": installs, "install": installs}},
	}
}

func pythonLaunchers() commands {
	uv := &Launcher{
		clusters: true,
		valued: words(`-p --python -w --with --with-editable --with-requirements -c --constraints -b --build-constraints --overrides
			--directory --project --config-file --env-file --cache-dir --color -i --index --index-url --extra-index-url --default-index
			--index-strategy -f --find-links --keyring-provider --allow-insecure-host --trusted-host --prerelease --prerelease-package
			--resolution --fork-strategy --exclude-newer --exclude-newer-package --link-mode -C --config-settings --config-settings-package
			-P --upgrade-package --upgrade-group --refresh-package --reinstall-package --no-binary-package --no-build-package
			--no-build-isolation-package --no-sources-package --preview-features --python-fetch --python-platform --python-preference
			--torch-backend --extra --no-extra --group --no-group --only-group --package --no-editable-package`),
		switches: words(`-q --quiet -v --verbose -n -U --upgrade --refresh --reinstall --offline --isolated --native-tls --system-certs
			--managed-python --allow-python-downloads --compile-bytecode --lfs --pre --preview --binary --build --build-isolation
			--no-binary --no-build --no-build-isolation --no-sources --no-editable --show-resolution -h --help -V --version`),
	}
	uvx := new(*uv)
	uvx.About = "Fetches a Python package and runs it. All that follows the package goes to the server."
	uvx.Starts = PyPI
	uvx.Unlisted = Refused
	uvx.packageOptions = words("--from")

	run := new(*uv)
	run.About = "Runs a script, a module or a program in a Python project."
	run.Starts = Program
	run.switches = slices.Concat(uv.switches, words("-m --module -s --script --frozen --locked --active --exact --dev --all-extras"))
	pip := &Launcher{Subcommands: commands{"install": installs}}
	uv.Subcommands = commands{"run": run, "pip": pip, "add": installs, "sync": installs, "tool": {
		Subcommands: commands{"run": uvx, "uvx": uvx, "install": installs}, OtherCommands: words("upgrade list uninstall update-shell dir"),
	}}
	uv.OtherCommands = words("auth init remove version lock export tree format check audit python venv build publish workspace cache self help")
	pipx := &Launcher{
		switches:      words("-q --quiet -v --verbose --global"),
		OtherCommands: words("install-all inject uninject pin unpin upgrade uninstall reinstall list interpreter runpip ensurepath environment"),
		Subcommands: commands{"install": installs, "run": {
			About: uvx.About, Starts: PyPI, Unlisted: Refused, packageOptions: words("--spec"),
			valued:   words("--python --with -i --index-url --pip-args --backend --fetch-python"),
			switches: words("-q --quiet -v --verbose --global --path --pypackages --system-site-packages -e --editable --fetch-missing-python"),
		}},
	}
	return commands{
		"uv": uv, "uvx": uvx, "pipx": pipx, "pip": pip,
		"python": {
			About: "Runs a Python file or module.", Starts: Script, Refuses: words("-y --yes"),
			Subcommands: commands{"-m": {Subcommands: commands{"pip": pip}}},
		},
	}
}

func containerLaunchers() commands {
	run := &Launcher{
		About:  "Starts a container from an image. It needs `-i`, and only the variables named by `-e` reach the server.",
		Starts: Image, Terminal: NeedsInput, Unlisted: Valued, clusters: true, Refuses: words("-T"),
		switches: words(`-i -t -T -d -P -q --interactive --tty --detach --rm --init --privileged --read-only --publish-all
			--quiet --no-healthcheck --oom-kill-disable --sig-proxy --disable-content-trust --use-api-socket --help --replace
			--env-host --no-hosts --http-proxy --tls-verify --rmi --rootfs --read-only-tmpfs --passwd --unsetenv-all`),
	}
	exec := &Launcher{
		About:  "Runs a program in a container that is already up. It needs `-i`, and only the variables named by `-e` reach the server.",
		Starts: Container, Terminal: NeedsInput, Unlisted: Refused, clusters: true,
		switches: words("-i -t -d --interactive --tty --detach --privileged"),
		valued:   words("-e --env --env-file -u --user -w --workdir --detach-keys --preserve-fd --preserve-fds"),
	}
	composeExec := &Launcher{
		About: "Runs a program in a service of a Compose project.", Starts: Container, Terminal: AttachesAlways, Unlisted: Valued, clusters: true,
		switches: words(`-i -t -T -d -P -q --interactive --tty --no-TTY --no-tty --detach --privileged --rm --build --no-deps --quiet
			--quiet-build --quiet-pull --remove-orphans --service-ports --use-aliases --dry-run`),
	}
	composeRun := new(*composeExec)
	composeRun.Terminal = RefusesTTY
	compose := &Launcher{
		Subcommands: commands{"exec": composeExec, "run": composeRun},
		Unlisted:    Valued, switches: words("--all-resources --compatibility --dry-run --verbose"),
	}
	engine := func(exec *Launcher) *Launcher {
		container := &Launcher{Subcommands: commands{"run": run, "exec": exec}}
		return &Launcher{
			Subcommands: commands{"run": run, "exec": exec, "compose": compose, "pull": installs, "container": container},
			valued:      words("-H --host -c --context --config -l --log-level --connection --url"),
			switches:    words("-D --debug --tls --tlsverify --remote"),
		}
	}
	podmanExec := new(*exec)
	podmanExec.Unlisted = Uncertain // it has more options, and with "--latest" takes no container
	return commands{"docker": engine(exec), "podman": engine(podmanExec), "docker-compose": compose, "podman-compose": compose}
}
