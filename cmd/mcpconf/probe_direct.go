package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"mcpconf/analysis/launch"
)

// A scheme has two letters or more, unlike a drive.
var urlStart = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9+.-]+://`)

// directServer returns the URL or the command that the arguments give, or nil if they name a config or nothing.
// No error repeats an argument, which may hold a secret.
func (p *prober) directServer(command *cobra.Command, args []string) (*launch.Launch, error) {
	dash := command.ArgsLenAtDash()
	var server *launch.Launch
	switch {
	case len(args) == 1 && urlStart.MatchString(args[0]):
		server = &launch.Launch{URL: args[0], Headers: map[string]string{}}
	case dash == 0 && len(args) > 0 && !namesConfig(args):
		server = &launch.Launch{Command: args[0], Args: args[1:]}
	case len(args) > 1:
		return nil, errors.New(`probe takes one file or URL; a command goes after "--", as in: mcpconf probe -- npx -y PACKAGE`)
	}
	if server != nil && len(p.servers)+len(p.inputs) > 0 {
		return nil, errors.New("--server and --input are for a file, not for a URL or a command")
	}
	for _, header := range p.headers {
		name, value, ok := strings.Cut(header, ":")
		switch {
		case server == nil || server.URL == "":
			return nil, errors.New("--header goes with a URL")
		case !ok || name == "":
			return nil, errors.New("--header takes 'NAME: VALUE'")
		}
		server.Headers[name] = strings.TrimSpace(value)
	}
	return server, nil
}

// namesConfig tells "probe -- FILE", as a careful script writes it, from a command.
func namesConfig(args []string) bool {
	if len(args) != 1 {
		return false
	}
	if info, err := os.Stat(args[0]); err == nil && info.IsDir() {
		_, err := exec.LookPath(args[0])
		return err != nil
	}
	return slices.Contains([]string{".json", ".jsonc", ".toml"}, filepath.Ext(args[0]))
}
