package shape

import (
	"slices"
	"testing"

	"mcpconf/analysis/syntax"
)

func TestAnnotationsBesideRefWin(t *testing.T) {
	s := parse(`{
		"properties": {"z": {"$ref": "#/$defs/size", "description": "Near.", "default": 2}, "a": {"$ref": "#/$defs/size"}},
		"$defs": {"size": {"description": "Far.", "type": "integer", "minimum": 1, "x-unit": "bytes"}}}`)
	near, far := s.Property("z"), s.Property("a")
	if near.Description != "Near." || near.Default != "2" || near.Unit != "bytes" || *near.Minimum != 1 || near.Maximum != nil {
		t.Errorf("beside the $ref: %+v", near)
	}
	if far.Description != "Far." || far.Default != "" {
		t.Errorf("the target changed: %+v", far)
	}
	if !slices.Equal(s.Keys(), []string{"z", "a"}) {
		t.Errorf("keys are %q", s.Keys())
	}
}

func TestAlternativesReadAsOne(t *testing.T) {
	oauth := named("opencode#remote").Property("oauth")
	if !slices.Equal(oauth.Types, []string{"object", "boolean"}) || len(oauth.Enum) != 1 || oauth.Enum[0].Value != "false" {
		t.Errorf("types %q, values %v", oauth.Types, oauth.Enum)
	}
	if !oauth.Closed() || oauth.Property("clientId") == nil || oauth.Allows(syntax.String) {
		t.Error("the object's branch does not show")
	}
}

func TestClosed(t *testing.T) {
	for s, want := range map[*Schema]bool{
		named("cursor#stdio"):                 true,
		named("cursor#stdio").Property("env"): false,
		named("generic#stdio"):                false,
		named("opencode"):                     false,
	} {
		if s.Closed() != want {
			t.Errorf("%s: closed is %t", s.Description, !want)
		}
	}
}

func TestAt(t *testing.T) {
	root := tree(`{"servers": {"a": {"args": ["x"], "env": {"A": "b"}, "dev": {"other": 1}}}}`)
	s, server := named("vscode#stdio"), root.Get("servers", "a")
	cases := []struct {
		node          *syntax.Node
		words, effect string
	}{
		{server, "an object", ""},
		{server.Get("args").Items()[0], "a string", ""},
		{server.Get("env", "A"), "a string", "unverified"},
		{server.Get("dev", "other"), "any value", "unverified"},
		{root, "any value", ""},
		{nil, "any value", ""},
	}
	for _, c := range cases {
		if words, effect := s.At(server, c.node).TypeWords(), s.EffectAt(server, c.node); words != c.words || effect != c.effect {
			t.Errorf("%s: %q, %q; want %q, %q", c.node.Pointer(), words, effect, c.words, c.effect)
		}
	}
}

func TestNilSaysNothing(t *testing.T) {
	s, root := Load("no-such-host"), tree(`{"a": [1]}`)
	if s != nil || s.Def("a") != nil || s.Property("a") != nil || s.Items() != nil || s.Keys() != nil || s.Closed() ||
		s.At(root, root.Get("a")) != nil || s.EffectAt(root, root) != "" || !s.Allows(syntax.Null) || s.Check(root, nil) != nil {
		t.Error("a nil schema says something")
	}
}
