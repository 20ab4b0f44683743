package host

// Client says what a host demands of a server. It is zero for a host of which that is not known.
type Client struct {
	// Protocol is the newest version of MCP that the host speaks.
	Protocol string
	// ChecksHandshake is set when an invalid answer to "initialize" fails the server.
	ChecksHandshake bool
	// An invalid tool is left out, or fails its server. RepairsTools is set when a list of tools
	// may have null for an optional field, and true or false for the schema of a property.
	DropsInvalidTools, FailsOnInvalidTool, RepairsTools bool
	// FollowsEmptyCursor is set when an empty "nextCursor" ends no list, even before MCP 2026-07-28 demanded that.
	// EndsAtRepeatedCursor is set when one that was seen before ends the list, and does not fail it.
	FollowsEmptyCursor, EndsAtRepeatedCursor bool
	// A host logs in on status 401, and on a 403 that asks for more scope. LogsInOnAny403 is set when
	// it does so on every 403, and NoLogin when this entry keeps it from logging in at all.
	LogsInOnAny403, NoLogin bool
}
