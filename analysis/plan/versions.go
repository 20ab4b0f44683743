package plan

import (
	"slices"
	"strings"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
)

// newest returns the version of the target's host that the settings name, or else its newest. The host must have versions.
func (m *merger) newest() *host.Host {
	h := host.ByID(m.dialect.ID)
	if named := h.InVersion(m.files[0].before.Settings.Version(h.ID)); named != h {
		return named
	}
	return h.Versions[len(h.Versions)-1]
}

// needsOlderVersion reports whether a server has a transport that the host had, and that its newest version lacks.
func (m *merger) needsOlderVersion(s *step) bool {
	versions := host.ByID(m.dialect.ID).Versions
	if len(versions) == 0 {
		return false
	}
	_, had := versions[0].Writer(s.spec.Transport)
	_, has := m.newest().Writer(s.spec.Transport)
	return had && !has
}

// keepsForOlderVersion reports whether the target already dials such a server. That may work for its user, so it stays.
func (m *merger) keepsForOlderVersion(s *step) bool {
	if s.have == nil || s.site != nil || !s.have.Transport.Remote() || !m.needsOlderVersion(s) {
		return false
	}
	own := codec.Meaning(s.have, m.dialect)
	return s.have.URLEndsIn("/sse") || slices.Equal(meanings(own.Items(model.URL)), meanings(s.spec.Items(model.URL)))
}

// dialectFor returns the declaration that a server is spelt by.
func (m *merger) dialectFor(s *step) *host.Host {
	switch {
	case m.keepsForOlderVersion(s):
		return host.ByID(m.dialect.ID).Versions[0]
	case m.needsOlderVersion(s):
		return m.newest()
	case m.dialect.Vars.OwnFolder != "" && s.spec.From != nil && s.spec.From.IsManifest():
		return m.host // the manifest serves the plugin, so the file beside it is asked for as the project's
	}
	return m.dialect
}

func (m *merger) keptForOlderVersion(s *step) codec.Loss {
	return codec.NewLoss(codec.Manual, s.spec.Node, "the target's entry is kept, though %s cannot reach an %s server; "+
		`remove it there to go through mcp-remote, or name the older version under "versions" in %s`,
		m.newest().Name, strings.ToUpper(string(s.spec.Transport)), project.SettingsName)
}
