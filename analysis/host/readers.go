package host

import (
	"cmp"
	"slices"
)

// OtherReaders returns the declarations by which other hosts read one of a host's project files.
func OtherReaders(owner *Host, file File) []*Host {
	if file.User() || file.Path == "" || owner.Vars.OwnFolder != "" {
		return nil
	}
	var readers []*Host
	for _, h := range All {
		if h.ID == owner.ID {
			continue
		}
		hasFile := func(own File) bool { return !own.User() && own.Path == file.Path && h.Layout.Key == owner.Layout.Key }
		sources := LayersOf(h).Sources
		i := slices.IndexFunc(sources, func(source *Source) bool {
			return source.Servers && source.In != UserFolder && slices.Contains(source.Paths, file.Path)
		})
		if i >= 0 {
			readers = append(readers, cmp.Or(sources[i].Reader, h))
		} else if slices.ContainsFunc(h.Files, hasFile) {
			readers = append(readers, h)
		}
	}
	return readers
}
