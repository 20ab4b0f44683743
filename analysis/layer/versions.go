package layer

import (
	"cmp"
	"fmt"
	"slices"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/launch"
	"mcpconf/analysis/secret"
)

// Version returns the version of a host that a folder uses: the one that the settings name, or that
// a file's spelling shows. It reports false when it is only the newest.
func (l Loader) Version(h *host.Host, folder string) (*host.Host, bool) {
	if version := h.InVersion(l.Files.Settings(cmp.Or(folder, ".")).Version(h.ID)); version != h || len(h.Versions) == 0 {
		return version, true
	}
	for _, version := range slices.Backward(h.Versions) {
		for _, f := range l.Find(version, folder).Files {
			if f.Document != nil && version.Marks(f.Tree.Root) {
				return version, true
			}
		}
	}
	return h.Versions[len(h.Versions)-1], false
}

// CompareWith says where another version of the host does something else.
func (s *Setup) CompareWith(other *Setup) []string {
	if other.Fatal != "" {
		return []string{other.Host.Name + " would not start: " + other.Fatal}
	}
	own := map[string]*LoadedServer{}
	for _, server := range s.Servers {
		own[server.Name] = server.Winner
	}
	var notes []string
	for _, server := range other.Servers {
		mine := own[server.Name]
		target := launch.Target(server.Merged)
		isSame := mine != nil && mine.State == server.State && launch.Target(mine.Merged) == target
		if isSame || server != server.Winner {
			continue
		}
		note := fmt.Sprintf("in %s, %s is %s: %s", other.Host.Name, diag.Quote(server.Name), server.State,
			cmp.Or(server.Reason, target+", from "+server.File.Name))
		note = secret.Redact(note)
		if mine != nil {
			mine.Note = note
		} else {
			notes = append(notes, note)
		}
	}
	return notes
}
