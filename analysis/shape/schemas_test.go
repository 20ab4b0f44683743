package shape

import (
	"io/fs"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/tidwall/gjson"

	"mcpconf/schemas"
)

func names(t *testing.T) []string {
	files, err := fs.Glob(schemas.FS, "*.json")
	if err != nil || len(files) == 0 {
		t.Fatal("no schemas", err)
	}
	for i, file := range files {
		files[i] = strings.TrimSuffix(file, ".json")
	}
	return files
}

func source(t testing.TB, name string) string {
	text, err := schemas.FS.ReadFile(name + ".json")
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// published compiles "schema" or "schema#definition" as it stands.
func published(t *testing.T, name string) *jsonschema.Schema {
	file, _, _ := strings.Cut(name, "#")
	compiler := newCompiler()
	if err := compiler.AddResource("mcpconf:///"+file, strings.NewReader(source(t, file))); err != nil {
		t.Fatal(err)
	}
	compiled, err := compiler.Compile("mcpconf:///" + strings.Replace(name, "#", refPrefix, 1))
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

// eachSchema visits every file's root and definitions.
func eachSchema(t *testing.T, visit func(name string, s *Schema)) {
	for _, name := range names(t) {
		root := Load(name)
		visit(name, root)
		for def := range root.body.doc.defs {
			visit(name+"#"+def, root.Def(def))
		}
	}
}

// eachSource visits every schema object in every file. Conditions only test, so they are left out.
func eachSource(t *testing.T, visit func(path string, doc *document, source gjson.Result)) {
	var walk func(path string, doc *document, source gjson.Result)
	walk = func(path string, doc *document, source gjson.Result) {
		if !source.IsObject() {
			return
		}
		visit(path, doc, source)
		for keyword, value := range source.ForEach {
			switch keyword.Str {
			case "items", "additionalProperties", "then", "else":
				walk(path+"/"+keyword.Str, doc, value)
			case "properties", "$defs", "anyOf", "allOf":
				for key, child := range value.ForEach {
					walk(path+"/"+keyword.Str+"/"+key.String(), doc, child)
				}
			}
		}
	}
	for _, name := range names(t) {
		walk(name, Load(name).body.doc, gjson.Parse(source(t, name)))
	}
}

func TestSchemasCompile(t *testing.T) {
	for _, name := range names(t) {
		if draft := published(t, name).Draft; draft != jsonschema.Draft2020 {
			t.Errorf("%s is %v", name, draft)
		}
	}
	eachSchema(t, func(name string, s *Schema) {
		if s.body.validator() == nil {
			t.Errorf("%s does not compile", name)
		}
	})
}

// This package understands only these keywords, used in these ways.
func TestKeywords(t *testing.T) {
	annotations := strings.Fields("$schema $defs title description default enumDescriptions x-unit x-expect x-effect x-hidden")
	constraints := strings.Fields(`type const enum pattern format minLength minItems minimum maximum not
		required properties additionalProperties items anyOf allOf if then else`)
	values := map[string]string{
		"x-unit":    `"milliseconds" "seconds" "bytes"`,
		"x-effect":  `"rejects-file" "loads-nothing" "skips-server" "fails-to-start" "ignores" "tolerates" "unverified"`,
		"x-hidden":  "true",
		"format":    `"whatwg-url" "date-time"`,
		"not":       "{}",
		"minLength": "1",
		"minItems":  "1",
	}
	eachSource(t, func(path string, doc *document, source gjson.Result) {
		keywords := source.Map()
		for keyword, value := range keywords {
			if allowed, ok := values[keyword]; ok && !slices.Contains(strings.Fields(allowed), value.Raw) {
				t.Errorf("%s: %s is %s", path, keyword, value.Raw)
			}
			besideRef := keyword == "$ref" || slices.Contains(annotations, keyword)
			if !besideRef && (keywords["$ref"].Exists() || !slices.Contains(constraints, keyword)) {
				t.Errorf("%s: unsupported keyword %s", path, keyword)
			}
		}
		if keywords["additionalProperties"].Raw == "false" {
			t.Errorf("%s: unknown keys are not the schema's to refuse", path)
		}
		types := map[string]bool{}
		for _, branch := range doc.readAll(keywords["anyOf"]) {
			if len(branch.Types) != 1 || types[branch.Types[0]] {
				t.Fatalf("%s: each branch of anyOf needs one type of its own", path)
			}
			types[branch.Types[0]] = true
		}
	})
}

func TestProse(t *testing.T) {
	eachSource(t, func(path string, doc *document, source gjson.Result) {
		s, keywords := doc.read(source), source.Map()
		for _, key := range s.Keys() {
			if !strings.HasSuffix(s.Property(key).Description, ".") {
				t.Errorf("%s: %s needs a description that is a sentence", path, key)
			}
		}
		if slices.ContainsFunc(s.Enum, func(value EnumValue) bool { return value.Description == "" }) ||
			len(keywords["enum"].Array()) != len(keywords["enumDescriptions"].Array()) {
			t.Errorf("%s: each value needs one description", path)
		}
		// A branch of anyOf is worded by the schema that holds it.
		isBranch := strings.HasSuffix(strings.TrimRight(path, "0123456789"), "/anyOf/")
		if (keywords["pattern"].Exists() || keywords["format"].Exists() || keywords["anyOf"].Exists()) && s.Expect == "" && !isBranch {
			t.Errorf("%s needs x-expect", path)
		}
		if s.Forbidden && !s.Hidden {
			t.Errorf("%s is forbidden, yet offered", path)
		}
	})
}

func TestSchemasAreConsistent(t *testing.T) {
	eachSource(t, func(path string, doc *document, source gjson.Result) {
		s := doc.read(source)
		if s.Default != "" && len(s.Check(tree(s.Default), nil)) > 0 {
			t.Errorf("%s: the default is invalid", path)
		}
		for _, key := range s.Required {
			if len(s.Keys()) > 0 && s.Property(key) == nil {
				t.Errorf("%s: %s is required, but not declared", path, key)
			}
		}
	})
}

func TestSettingsNameEveryHost(t *testing.T) {
	want := slices.DeleteFunc(names(t), func(name string) bool {
		return slices.Contains([]string{"mcpconf", "strands-ts", "opencode-2", "kilo-old", "agent-plugins"}, name)
	})
	ids := map[string]bool{}
	for _, value := range Load("mcpconf").Def("host").Enum {
		ids[value.Text] = true
	}
	slices.Sort(want)
	except := slices.Sorted(slices.Values(Load("mcpconf").Property("sync").Property("except").Keys()))
	if got := slices.Sorted(maps.Keys(ids)); !slices.Equal(got, want) || !slices.Equal(except, want) {
		t.Errorf("hosts are %q and %q, want %q", got, except, want)
	}
	for _, name := range want {
		if Load(name).Def("server") == nil {
			t.Errorf("%s does not define a server", name)
		}
	}
}
