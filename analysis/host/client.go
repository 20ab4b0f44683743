package host

// Client says what a host demands of a server. The facade's type of this name documents the fields.
// Both are aliases of one struct, so that a launch converts to the facade's.
type Client = struct {
	Protocol                                            string
	ChecksHandshake                                     bool
	DropsInvalidTools, FailsOnInvalidTool, RepairsTools bool
	FollowsEmptyCursor, EndsAtRepeatedCursor            bool
	LogsInOnAny403, NoLogin                             bool
}
