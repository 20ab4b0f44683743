package layer

import (
	"slices"
	"strings"

	"mcpconf/analysis/launch"
	"mcpconf/analysis/model"
)

// shell returns a variable of the user's environment, which counts only where the user's files do.
func (s *Setup) shell(name string) string {
	if name == "" || s.loader.User == nil || s.loader.User.Machine.Variable == nil {
		return ""
	}
	return s.loader.User.Machine.Variable(name)
}

func (s *Setup) isTrue(variable string) bool {
	value := strings.ToLower(s.shell(variable))
	return value == "true" || value == "1"
}

// Variables returns those that the host takes from its settings and its environment file. No output may repeat a value.
func (s *Setup) Variables() map[string]string {
	if s.env != nil {
		return s.env
	}
	s.env = map[string]string{}
	isUntrusted := slices.ContainsFunc(s.Files, func(f *LoadedFile) bool { return f.waits && s.Layers.Trust.ForAll })
	name, text := s.EnvFile()
	switch {
	case name == "" || isUntrusted:
	case s.Layers.ShellEnvFiles:
		s.env = launch.ParseShellEnvFile(text, s.shell)
	default:
		s.env = launch.ParseEnvFile(text, !s.Host.Process.OneLineEnvValues)
	}
	for _, f := range slices.Backward(s.Files) {
		if f.Source.Env == "" || f.Untrusted {
			continue
		}
		for variable := range s.section(f).Get(f.Source.Env).Members() {
			s.env[variable.Key] = variable.Text
		}
	}
	return s.env
}

// EnvFile returns the one environment file that the host reads, which is the first that exists, or "".
func (s *Setup) EnvFile() (name, text string) {
	for _, source := range s.Layers.EnvFiles {
		for _, at := range s.candidatesOf(source) {
			view := s.viewOf(at.path, at.folder)
			if view.Exists(at.path) {
				text, _ = view.Read(at.path) // one that cannot be read still hides the others
				return at.path, text
			}
		}
	}
	return "", ""
}

// expand gives the environment variables in a text their values, for a policy to be compared with.
func (s *Setup) expand(f *LoadedFile, written string) string {
	var text strings.Builder
	at := 0
	for _, v := range f.Host.Vars.Scan(written) {
		if f.Plugin != nil && f.Host.Vars.IsOwnFolder(v) {
			text.WriteString(written[at:v.Start] + f.view.Absolute(f.Plugin.Folder))
			at = v.End
		}
		if v.Source != model.FromEnv || !f.Host.Vars.Expands(v.Form, model.Launching) {
			continue
		}
		filled, isSet := s.Variables()[v.Name]
		fileWins := isSet && s.Layers.BeatsShell
		if own := s.shell(v.Name); own != "" && !fileWins {
			filled, isSet = own, true
		}
		if !isSet && v.HasDefault {
			filled, isSet = v.Default, true
		}
		if isSet {
			text.WriteString(written[at:v.Start] + filled)
			at = v.End
		}
	}
	return text.String() + written[at:]
}
