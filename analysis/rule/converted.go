package rule

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
	"mcpconf/analysis/shape"
	"mcpconf/analysis/syntax"
)

// converted returns a value of the wanted type with the meaning of n.
func converted(n *syntax.Node, wanted *shape.Schema) (any, Safety, bool) {
	switch n.Kind {
	case syntax.String:
		return fromString(n.Text, wanted)
	case syntax.Bool, syntax.Number:
		for _, choice := range wanted.Enum {
			if on, ok := switchWords[choice.Text]; ok && n.Kind == syntax.Bool && on == n.IsTrue() {
				return choice.Text, Safe, true
			}
		}
		if wanted.Allows(syntax.String) && len(wanted.Enum) == 0 {
			return n.Text, Safe, true
		}
		if n.Kind == syntax.Number && wanted.Allows(syntax.Number) {
			return math.Round(n.Float()), Unsafe, n.Float() >= 1
		}
	case syntax.Array:
		return fromList(n, wanted)
	case syntax.Object:
		if wanted.Allows(syntax.Array) && wanted.Items().Property("name") != nil && !slices.ContainsFunc(n.Children, lacksName) {
			return anys(n.Children), Unsafe, true
		}
	}
	return nil, Unsafe, false
}

var switchWords = map[string]bool{
	"true": true, "allow": true, "yes": true, "on": true,
	"false": false, "deny": false, "no": false, "off": false,
}

func lacksName(n *syntax.Node) bool { return !n.Get("name").Is(syntax.String) }

func fromString(text string, wanted *shape.Schema) (any, Safety, bool) {
	if on, ok := switchWords[strings.ToLower(text)]; ok && wanted.Allows(syntax.Bool) {
		return on, Safe, true
	}
	if number, err := strconv.Atoi(text); err == nil && wanted.Allows(syntax.Number) {
		return number, Safe, true
	}
	if wanted.Allows(syntax.Array) && wanted.Items().Allows(syntax.String) {
		words := model.Split(text)
		isOneItem := slices.Equal(words, []string{text}) && !strings.ContainsAny(text, ",[")
		return anys(words), Safety(isOneItem), words != nil
	}
	return nil, Unsafe, false
}

func fromList(list *syntax.Node, wanted *shape.Schema) (any, Safety, bool) {
	if inner := wanted.Property(list.Key); inner != nil && inner.Allows(syntax.Array) {
		return syntax.Members{{Key: list.Key, Value: list}}, Safe, true
	}
	var words []string
	members := syntax.Members{}
	for _, item := range list.Children {
		if item.Kind == syntax.String {
			words = append(words, item.Text)
		}
		if name, value, ok := strings.Cut(item.Str(), "="); ok && model.IsName(name) {
			members = append(members, syntax.Member{Key: name, Value: value})
		} else if !lacksName(item) {
			members = append(members, named(item))
		}
	}
	switch {
	case wanted.Allows(syntax.Object) && !wanted.Closed() && len(members) == len(list.Children):
		return members, Safe, true
	case wanted.Allows(syntax.String) && len(words) == len(list.Children) && len(words) > 0:
		return strings.Join(words, " "), Unsafe, true
	}
	return nil, Unsafe, false
}

// named turns an object with a "name" into a member with that key.
func named(item *syntax.Node) syntax.Member {
	if value := item.Get("value"); value != nil && len(item.Children) == 2 {
		return syntax.Member{Key: item.Get("name").Text, Value: value}
	}
	rest := syntax.Members{}
	for member := range item.Members() {
		if member.Key != "name" {
			rest = append(rest, syntax.Member{Key: member.Key, Value: member})
		}
	}
	return syntax.Member{Key: item.Get("name").Text, Value: rest}
}

// describe names a new value in the title of a fix. A string is not repeated, as it may be a secret.
func describe(value any) string {
	switch value := value.(type) {
	case string:
		if _, ok := switchWords[value]; ok {
			return diag.Quote(value)
		}
		return "a string"
	case []any:
		return "a list"
	case syntax.Members:
		return "an object"
	case bool:
		return strconv.FormatBool(value)
	}
	return "a number"
}
