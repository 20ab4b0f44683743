package host

import (
	"cmp"
	"slices"
	"strings"

	"mcpconf/analysis/syntax"
)

var claudeLayers = &Layers{
	Sources: []*Source{
		{In: UserFolder, Folders: claudeManaged, Paths: []string{"managed-mcp.json"}, Servers: true, Exclusive: true},
		{
			In: UserFolder, Folders: claudeManaged, Paths: []string{"managed-settings.json"}, Reader: claudeSettings, Env: "env",
			Switches: append([]*Switch{{Key: "allowManagedMcpServersOnly", Does: LocksAllows}}, claudeSwitches...),
		},
		{In: UserFolder, Folders: claudeManaged, Paths: []string{"managed-settings.json"}, Reader: claudeManagedServers, Servers: true},
		{In: GitRoot, Paths: []string{".claude/settings.local.json"}, Switches: claudeSwitches, Env: "env"},
		{In: StartFolder, Paths: []string{".claude/settings.local.json", ".claude/settings.json"}, Switches: claudeSwitches, Env: "env"},
		{
			In: UserFolder, Folders: claudeState.Folders, Paths: claudeState.Paths, ByProject: "projects", Servers: true, Fatal: true,
			Switches: append([]*Switch{{Key: "disabledMcpServers", Does: Disables, Match: byName, Undo: "enable it with /mcp"}}, claudeApprovals...),
		},
		{
			In: UserFolder, Folders: movable("CLAUDE_CONFIG_DIR", ".claude"), Paths: []string{"settings.json"},
			Switches: claudeSwitches, Env: "env",
		},
		{In: NearestFirst, Paths: []string{".mcp.json"}, Servers: true, NeedsApproval: true},
		claudeState,
	},
	Reach: Top, BeatsShell: true,
	Trust: &Trust{In: claudeState, Key: "projects", Covers: ToRepository, ForAll: true, Read: func(projects *syntax.Node) map[string]bool {
		trusted := map[string]bool{}
		for folder := range projects.Members() {
			if folder.Get("hasTrustDialogAccepted").IsTrue() {
				trusted[folder.Key] = true
			}
		}
		return trusted
	}},
	Unseen: "Plugins, account connectors and --mcp-config can add servers, which are not listed",
}

var (
	claudeManaged = system("etc/claude-code", "Library/Application Support/ClaudeCode", "Program Files/ClaudeCode")
	claudeState   = &Source{
		In: UserFolder, Folders: movable("CLAUDE_CONFIG_DIR", ""), Paths: []string{".claude.json"}, Servers: true, Fatal: true, Env: "env",
	}
	claudeManagedServers = dialect(claudeProject, func(h *Host) {
		h.Layout.Key, h.Layout.Shared, h.On.NoRoot = "managedMcpServers", true, claudeUser.On.NoRoot
	})

	claudeApprovals = []*Switch{
		{Key: "enableAllProjectMcpServers", Does: ApprovesAll},
		{Key: "enabledMcpjsonServers", Does: Approves, Match: byName},
		{Key: "disabledMcpjsonServers", Does: Rejects, Match: func(items []*syntax.Node) Picker {
			return index(items, func(item *syntax.Node) string { return toolPrefix(item.Str()) }, toolPrefix)
		}},
	}
	claudeSwitches = append([]*Switch{
		{Key: "deniedMcpServers", Does: Disables, Match: func(items []*syntax.Node) Picker {
			named, policy := byServerName(items), policyOf(items)
			return func(s Subject) *syntax.Node { return cmp.Or(named(s), policy.picks(s)) }
		}},
		{Key: "allowedMcpServers", Does: Allows, Match: claudeAllows},
	}, claudeApprovals...)
)

// claudeAllows takes no name for a kind of server that the list also picks by command or by URL.
func claudeAllows(items []*syntax.Node) Picker {
	named, policy := byServerName(items), policyOf(items)
	return func(s Subject) *syntax.Node {
		if len(policy.about(s)) == 0 {
			return named(s)
		}
		return policy.picks(s)
	}
}

// claudePolicy holds the items of a policy that pick servers by what they run or contact.
type claudePolicy struct{ commands, urls []*syntax.Node }

func policyOf(items []*syntax.Node) (p claudePolicy) {
	for _, item := range items {
		if command := item.Get("serverCommand"); command != nil {
			p.commands = append(p.commands, command)
		} else if url := item.Get("serverUrl"); url != nil {
			p.urls = append(p.urls, url)
		}
	}
	return p
}

func (p claudePolicy) about(s Subject) []*syntax.Node {
	if s.URL != "" {
		return p.urls
	}
	return p.commands
}

func (p claudePolicy) picks(s Subject) *syntax.Node {
	return firstItem(p.about(s), func(item *syntax.Node) bool {
		if s.URL != "" {
			return urlMatches(item.Str(), s.URL)
		}
		return slices.EqualFunc(item.Items(), s.Command, func(n *syntax.Node, word string) bool { return n.Text == word })
	})
}

// urlMatches compares the origin, without case, apart from the path. A pattern with no path takes any.
func urlMatches(pattern, url string) bool {
	split := func(text string) (origin, path string) {
		scheme, rest, _ := strings.Cut(text, "://")
		address, path, _ := strings.Cut(rest, "/")
		return strings.ToLower(scheme + "://" + address), path
	}
	wantedOrigin, wantedPath := split(pattern)
	origin, path := split(url)
	anyPath := strings.Count(pattern, "/") == 2
	samePlace := globMatches(wantedOrigin, origin) && (anyPath || globMatches(wantedPath, path))
	return pattern == "*" || samePlace
}
