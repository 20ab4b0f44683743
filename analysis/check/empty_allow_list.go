package check

import (
	"slices"

	"mcpconf/analysis/codec"
	"mcpconf/analysis/diag"
	"mcpconf/analysis/host"
	"mcpconf/analysis/layer"
	"mcpconf/analysis/syntax"
)

var emptyAllowList = &projectRule{
	ID:      "empty-allow-list",
	Summary: "The list of allowed servers comes out empty, which allows them all.",
	Run: func(p *pass) {
		for _, setting := range host.LayersOf(p.Host).Beside() {
			list := codec.At(p.Tree.Root, setting.Key)
			if setting.Does != host.Restricts || !list.Is(syntax.Array) || list.Broken {
				continue
			}
			if len(list.Children) == 0 {
				p.Warn(list, "%s is empty, which %s takes for no limit, so every server starts", diag.Quote(setting.Key), p.Host.Name).
					Advise("name the servers that may start, or exclude each one")
				continue
			}
			lists := p.layers()[0].EmptyLimit()
			if i := slices.IndexFunc(lists, func(other layer.Spot) bool { return other.Node != list }); i >= 0 && len(lists) > 1 {
				r := p.Warn(list, "%s has no name in common with the one in %s, which %s takes for no limit, so every server starts",
					diag.Quote(setting.Key), lists[i].File.Name, p.Host.Name).Advise("put a name in both")
				seeIn(r, lists[i], "the other list")
			}
		}
	},
}
