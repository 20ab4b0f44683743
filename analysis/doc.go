// Package analysis has no code of its own. The packages below it check, explain and convert MCP config files,
// and the tests here are those that span several of them.
//
// All but those under live only read: they write no file, start no process and use no network, so an editor
// and the command line get the same answers. Paths are those of an [io/fs.FS], and positions are byte offsets.
package analysis
