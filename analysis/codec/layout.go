// Package codec reads servers out of any host's file, and spells them for any
// host. It knows no host: it follows the declarations.
package codec

import (
	"slices"
	"strings"

	"mcpconf/analysis/host"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// Config is the MCP part of a file.
type Config struct {
	// Top is the object that has the root key, or would: the root, unless the layout says otherwise. It may be nil.
	Top *syntax.Node
	// Container is the value that the host takes its servers from: that of the root key, or the root. It may be nil.
	Container *syntax.Node
	Servers   []*model.Server
	// Misplaced holds servers where the host does not look, and Unloaded is those servers.
	Misplaced *syntax.Node
	Unloaded  []*model.Server

	// Outside holds servers that are not even in Top, in a file where that is not the root.
	Outside *syntax.Node

	// InputList is the value of the key that declares inputs, and Inputs its items by id. Of two with one id, the last counts.
	InputList *syntax.Node
	Inputs    map[string]*syntax.Node
	// Patterns filter tools by the names that the host gives them; the last that matches wins.
	Patterns []Pattern
}

// Schema returns the schema of a host's file.
func Schema(h *host.Host) *shape.Schema {
	schema := shape.Load(h.SchemaName())
	if h.Layout.Definition != "" {
		return schema.Def(h.Layout.Definition)
	}
	return schema
}

// Variant returns the schema that a host reads an entry by.
func Variant(h *host.Host, variant string) *shape.Schema {
	return shape.Load(h.SchemaName()).Def(variant)
}

// Decode reads the servers of a file. Stem names the server of a file that holds only one.
// Of a file with too many servers it reads just enough to show that.
func Decode(root *syntax.Node, h *host.Host, stem string) Config {
	config := Config{Top: root.Get(h.Layout.Under...), Outside: outside(root, h.Layout.Under)}
	root = config.Top
	if !root.Is(syntax.Object) || h.Layout.Shape == host.None {
		return config
	}
	config.Container, config.Misplaced = locate(root, h)
	entries := entriesOf(config.Container, h)
	if h.Layout.Entries != nil {
		entries = h.Layout.Entries(root)
	}
	entries = entries[:min(len(entries), syntax.MaxServers+1)]
	config.Servers = make([]*model.Server, len(entries))
	for i, entry := range entries {
		s := DecodeServer(entry, h)
		if h.Layout.NameKey != "" {
			s.Name = stem
			s.NameSpan = syntax.Span{Start: entry.Span.Start, End: entry.Span.Start + 1}
			if name := entry.Get(h.Layout.NameKey); name.Is(syntax.String) || name.Is(syntax.Number) {
				s.Name, s.NameSpan = name.Text, name.Span
			}
		}
		config.Servers[i] = s
	}
	for entry := range config.Misplaced.Members() {
		if len(config.Unloaded) <= syntax.MaxServers && LooksLikeServer(entry) {
			config.Unloaded = append(config.Unloaded, DecodeServer(entry, host.Generic))
		}
	}
	config.readSettings(root, h)
	return config
}

// outside finds servers beside a step of the way to where they belong.
func outside(n *syntax.Node, way []string) *syntax.Node {
	for _, step := range way {
		for member := range n.Members() {
			isPlainRootKey := IsRootKey(member.Key) && !strings.Contains(member.Key, ".")
			named := isPlainRootKey || isEditorSetting(member.Key)
			if !named || member.Key == step || IsParked(member.Key) {
				continue
			}
			if HoldsServers(member) || wrapper(member, nil, true) != nil {
				return member
			}
		}
		n = n.Get(step)
	}
	return nil
}

// isEditorSetting knows the paths to servers that an editor's settings spell as one key. Under another prefix, they are an extension's own.
func isEditorSetting(key string) bool {
	prefix, ok := strings.CutSuffix(key, "mcp.servers")
	isEditors := prefix == "" || prefix == "chat." || strings.HasPrefix(prefix, "github.copilot.")
	return ok && isEditors
}

func entriesOf(container *syntax.Node, h *host.Host) []*syntax.Node {
	switch {
	case container == nil:
		return nil
	case h.Layout.Shape == host.Single:
		return []*syntax.Node{container}
	case h.Layout.Shape == host.List:
		return container.Items()
	}
	entries := make([]*syntax.Node, 0, len(container.Children))
	flat := container.Parent == nil
	for member := range container.Members() {
		beside := flat && h.Layout.Shared && !LooksLikeServer(member)
		harmless := flat && member.Key == "$schema" && h.On.NonObject.Fatal() && !h.On.NonObject.LosesFile()
		if !beside && !harmless {
			entries = append(entries, member)
		}
	}
	return entries
}

func locate(root *syntax.Node, h *host.Host) (container, misplaced *syntax.Node) {
	layout := h.Layout
	if layout.Shape == host.Single {
		misplaced = wrapper(root, nil, true)
		if misplaced != nil && !LooksLikeServer(root) {
			return nil, misplaced
		}
		return root, nil
	}
	container = root.Get(layout.Key)
	for _, other := range layout.Other {
		if n := root.Get(strings.Split(other, ".")...); container == nil && HoldsServers(n) {
			container = n
		}
	}
	for member := range root.Members() {
		if container == nil && len(layout.Other) > 0 && isEditorSetting(member.Key) && HoldsServers(member) {
			container = member
		}
	}
	if len(layout.Other) == 0 {
		misplaced = wrapper(root, container, layout.Shared || container != nil)
	}
	if nested := At(root, layout.Key); nested != container && HoldsServers(nested) { // a key with a dot, taken for a path
		misplaced = nested
	}
	if misplaced == nil && len(layout.Other) == 0 {
		misplaced = buried(root, container, h)
	}
	switch {
	case container != nil || misplaced != nil:
		return container, misplaced
	case layout.Flat && !layout.Shared, layout.Flat && isBareMap(root):
		return root, nil
	case layout.Flat, layout.Shared && !slices.ContainsFunc(root.Children, isCertainlyServer):
		return nil, nil // other settings have a "url" or a "command" too
	case slices.ContainsFunc(root.Children, func(n *syntax.Node) bool { return LooksLikeServer(n) && !IsParked(n.Key) }):
		return nil, root
	}
	return nil, nil
}

// wrapper finds a member, other than own, that holds servers. With byName, it must also be named like a root key.
func wrapper(root, own *syntax.Node, byName bool) *syntax.Node {
	for member := range root.Members() {
		named := IsRootKey(member.Key)
		isOtherGroup := !byName && !LooksLikeServer(member)
		mayWrap := named || isOtherGroup
		if member == own || !mayWrap || IsParked(member.Key) {
			continue
		}
		for inner := range member.Members() {
			if IsRootKey(inner.Key) && !IsParked(inner.Key) && HoldsServers(inner) {
				return inner
			}
		}
		isEmptyRoot := named && own == nil && !byName && member.Is(syntax.Object) && len(member.Children) == 0
		if HoldsServers(member) || isEmptyRoot {
			return member
		}
	}
	return nil
}

// ownServers are the settings below which servers belong to something else than the host as a whole.
var ownServers = strings.Fields("agent agents plugins profiles admin extensions")

// buried finds servers under a root key that was pasted into another setting.
func buried(n, own *syntax.Node, h *host.Host) *syntax.Node {
	for member := range n.Members() {
		if member == own || member.Kind != syntax.Object || slices.Contains(ownServers, member.Key) {
			continue
		}
		isByProject := func(source *host.Source) bool { return source.ByProject == member.Key }
		if n.Parent == nil && slices.ContainsFunc(host.LayersOf(h).Sources, isByProject) {
			continue
		}
		found := member
		isRootKey := member.Key == h.Layout.Key || member.Key == host.Generic.Layout.Key
		if !isRootKey || !HoldsServers(member) {
			found = buried(member, own, h)
		}
		if found != nil && !IsParked(member.Key) {
			return found
		}
	}
	return nil
}

// LooksLikeServer reports whether n has something to run or contact, in any host's spelling.
func LooksLikeServer(n *syntax.Node) bool {
	if inner := n.Get("transport"); inner.Is(syntax.Object) && hasTarget(inner) {
		return true
	}
	return hasTarget(n)
}

func isCertainlyServer(n *syntax.Node) bool {
	isTyped := model.TransportNamed(n.Get("type").Str()) != model.NoTransport
	hasMore := isTyped || n.Get("args") != nil
	return hasMore && hasTarget(n)
}

func hasTarget(n *syntax.Node) bool {
	if command := n.Get("command"); command.Is(syntax.String) || command.Is(syntax.Array) || command.Get("path") != nil {
		return true
	}
	return slices.ContainsFunc(host.URLKeys(), func(key string) bool { return n.Get(key).Is(syntax.String) })
}

// HoldsServers reports whether a member of n looks like a server.
func HoldsServers(n *syntax.Node) bool {
	return n.Is(syntax.Object) && slices.ContainsFunc(n.Children, LooksLikeServer)
}

// isBareMap tells a map of servers from a manifest that happens to have a "repository" with a "url".
func isBareMap(root *syntax.Node) bool {
	return HoldsServers(root) && !slices.ContainsFunc(root.Children, func(n *syntax.Node) bool {
		return n.Kind != syntax.Object && n.Kind != syntax.Missing && !strings.HasPrefix(n.Key, "$") && !strings.HasPrefix(n.Key, "_")
	})
}
