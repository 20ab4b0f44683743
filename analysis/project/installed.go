package project

import (
	"cmp"
	"path"
	"slices"

	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

// Floats reports whether each start of a launcher may fetch another release of a package. A variable may hold an exact one.
func (p *Project) Floats(d *Document, s *model.Server, pkg model.Package) bool {
	return !pkg.IsPinned() && !pkg.Word.Dynamic() && !pkg.IsLocal() && !p.RunsInstalled(d, s, pkg)
}

// RunsInstalled reports whether a launcher takes the project's own copy of a package, and so fetches nothing.
func (p *Project) RunsInstalled(d *Document, s *model.Server, pkg model.Package) bool {
	if !pkg.Call.PrefersInstalled || pkg.Version != "" || d.User {
		return false
	}
	checkout, _ := p.repositoryOf(d.Root)
	return slices.ContainsFunc(Upwards(path.Join(d.Root, s.Text(model.Cwd)), cmp.Or(checkout.top, d.Root)), func(folder string) bool {
		// The name may also be that of a program in another package, as "playwright" is.
		return p.dependsOn(folder, pkg.Name) || p.Exists(path.Join(folder, "node_modules/.bin", pkg.Name))
	})
}

func (p *Project) dependsOn(folder, name string) bool {
	type key struct{ folder string }
	text, _ := p.Read(path.Join(folder, "package.json"))
	manifest := Remember(p, key{folder}, func() *syntax.Node { return syntax.ParseJSON(text).Root })
	return slices.ContainsFunc([]string{"dependencies", "devDependencies", "optionalDependencies"}, func(list string) bool {
		return manifest.Get(list).Get(name) != nil
	})
}
