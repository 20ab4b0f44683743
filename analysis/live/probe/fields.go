package probe

import (
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// The kinds of value, as a message words them.
const (
	aString  = "a string"
	aBoolean = "true or false"
	aList    = "a list"
	anObject = "an object"
)

// field is what MCP demands of one field of an answer. In a table, a field follows its parent.
type field struct {
	path, kind string
	required   bool
}

var handshakeFields = []field{
	{"serverInfo", anObject, true},
	{"serverInfo.name", aString, true},
	{"serverInfo.version", aString, true},
	{"serverInfo.title", aString, false},
	{"capabilities", anObject, true},
	{"capabilities.tools", anObject, false},
	{"capabilities.prompts", anObject, false},
	{"capabilities.resources", anObject, false},
	{"capabilities.logging", anObject, false},
	{"capabilities.completions", anObject, false},
	{"capabilities.experimental", anObject, false},
	{"instructions", aString, false},
}

var toolPageFields = []field{{"tools", aList, true}, {"nextCursor", aString, false}}

var toolFields = []field{
	{"name", aString, true},
	{"title", aString, false},
	{"description", aString, false},
	{"inputSchema", anObject, true},
	{"inputSchema.properties", anObject, false},
	{"inputSchema.required", aList, false},
	{"annotations", anObject, false},
	{"annotations.title", aString, false},
	{"annotations.readOnlyHint", aBoolean, false},
	{"annotations.destructiveHint", aBoolean, false},
	{"annotations.idempotentHint", aBoolean, false},
	{"annotations.openWorldHint", aBoolean, false},
	{"icons", aList, false},
	{"_meta", anObject, false},
}

// firstFault says how an answer departs from a table, or returns "".
func firstFault(answer gjson.Result, fields []field, allowsNull bool) string {
	for _, f := range fields {
		value := answer.Get(f.path)
		isAllowedNull := allowsNull && value.Type == gjson.Null
		countsAsAbsent := !value.Exists() || isAllowedNull
		switch {
		case kindOf(value) == f.kind, countsAsAbsent && !f.required:
		case !value.Exists():
			return fmt.Sprintf("%q is missing", f.path)
		default:
			return fmt.Sprintf("%q must be %s, not %s", f.path, f.kind, kindOf(value))
		}
	}
	return ""
}

// toolFault says what makes a tool invalid, or returns "".
func toolFault(tool gjson.Result, repairs bool) string {
	if fault := firstFault(tool, toolFields, repairs); fault != "" {
		return fault
	}
	if tool.Get("inputSchema.type").Str != "object" {
		return `"inputSchema" must have "type": "object"`
	}
	for name, schema := range tool.Get("inputSchema.properties").ForEach {
		repaired := repairs && schema.IsBool()
		if name.Exists() && !schema.IsObject() && !repaired {
			return fmt.Sprintf("the schema of the property %q must be an object, not %s", name.Str, kindOf(schema))
		}
	}
	return ""
}

func kindOf(value gjson.Result) string {
	switch {
	case value.IsObject():
		return anObject
	case value.IsArray():
		return aList
	case value.IsBool():
		return aBoolean
	case value.Type == gjson.Null:
		return "null"
	}
	return "a " + strings.ToLower(value.Type.String())
}
