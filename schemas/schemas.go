// Package schemas holds a JSON Schema (draft 2020-12) for each host's MCP
// configuration, and one for mcpconf's own settings.
//
// Types follow what a host's loader accepts. The root describes the document,
// $defs/server any server, and the other definitions one kind of server each.
// These annotations are added to the standard's:
//
//   - enumDescriptions: the meaning of each value of an enum.
//   - x-unit: milliseconds, seconds or bytes.
//   - x-hidden: valid, but not offered in completion.
//   - x-expect: words for what is wanted, where the keywords do not give them.
//   - x-effect: what the host does when this value, or one below it, is invalid,
//     if that is not what it usually does: rejects-file, loads-nothing,
//     skips-server, fails-to-start, ignores, tolerates or unverified.
//
// An object with properties and no additionalProperties lists every key that
// the host reads. Other keys do not make it invalid.
package schemas

import "embed"

// FS holds the schemas, each named <host id>.json. A dialect or a later version of a host adds to that name.
//
//go:embed *.json
var FS embed.FS
