package host

var junie = &Host{
	ID: "junie", Name: "Junie",
	Version: "2026", Evidence: "docs", Docs: "https://junie.jetbrains.com/docs/junie-cli-mcp-configuration.html",
	Layers: layers(inProject(".junie/mcp/mcp.json"), ofUser(home(".junie/mcp"), "mcp.json")),
	Layout: Layout{Key: "mcpServers"},
	Picks:  byPresence,
	// Whether the switches are obeyed is not known, so they are read for their intent and never written.
	Keys: usualKeys(enabledKey.readOnly(), disabledKey.readOnly()),
}
