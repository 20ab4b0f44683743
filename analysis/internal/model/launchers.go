package model

import (
	"slices"
	"strings"
)

// Operand is the kind of thing that a launcher starts.
type Operand uint8

// The kinds of operand. The zero value is for a program that is not known to start another.
const (
	Program Operand = iota + 1
	NPM
	PyPI
	Image
	Script
)

// Launcher is how a program that starts another reads its arguments.
type Launcher struct {
	Starts      Operand
	Subcommands map[string]Launcher

	// Either valued lists the options that take a value, or switches lists those that do not.
	valued, switches []string
	// packageOptions name the package, so that the operand is one of its programs.
	packageOptions []string
	// optionMark starts an option, when that is not "-".
	optionMark string
	// clusters is set when "-it" is "-i" and "-t".
	clusters bool
	// hasCommands is set on an interpreter whose operand may be no file, as in "bun run".
	hasCommands bool
}

func (l *Launcher) takesValue(option string) bool {
	if l.switches != nil {
		return !slices.Contains(l.switches, option)
	}
	return slices.Contains(l.valued, option) || slices.Contains(l.packageOptions, option)
}

// launcherNamed passes over a version in the name, as in "python3.12".
func launcherNamed(program string) (Launcher, bool) {
	launcher, ok := launchers[strings.TrimRight(program, "0123456789.")]
	return launcher, ok
}

var launchers = map[string]Launcher{
	"cmd": {Starts: Program, optionMark: "/"},
	"npx": npx, "bunx": npx, "pnpx": npx,
	"pnpm":   {Subcommands: map[string]Launcher{"dlx": npx}},
	"yarn":   {Subcommands: map[string]Launcher{"dlx": npx}},
	"uvx":    uvx,
	"docker": docker, "podman": docker,
	"node": {Starts: Script}, "python": {Starts: Script},
	"sh": interpreter, "bash": interpreter, "bun": interpreter, "ruby": interpreter, "php": interpreter,
}

var (
	interpreter = Launcher{Starts: Script, hasCommands: true}

	npx = Launcher{
		Starts: NPM, packageOptions: []string{"-p", "--package"},
		valued: strings.Fields("--registry --cache --prefix --loglevel --userconfig --node-options -c --call -w --workspace"),
	}
	uvx = Launcher{
		Starts: PyPI, packageOptions: []string{"--from"},
		valued: strings.Fields(`-p --python -w --with -c --constraints --index --index-url --extra-index-url --default-index
			--directory --project --env-file --with-requirements --with-editable --cache-dir --prerelease --refresh-package`),
	}

	docker    = Launcher{Subcommands: map[string]Launcher{"run": dockerRun, "container": {Subcommands: map[string]Launcher{"run": dockerRun}}}}
	dockerRun = Launcher{
		Starts: Image, clusters: true,
		switches: strings.Fields(`-i -t -d -P -q --interactive --tty --detach --rm --init --privileged --read-only --publish-all
			--quiet --no-healthcheck --oom-kill-disable --sig-proxy --disable-content-trust --use-api-socket --help --replace
			--env-host --no-hosts --http-proxy --tls-verify --rmi --rootfs --read-only-tmpfs --passwd --unsetenv-all`),
	}
)
