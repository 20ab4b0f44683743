package assist

import (
	"mcpconf/analysis/model"
	"mcpconf/analysis/project"
	"mcpconf/analysis/syntax"
)

// settingKeys offers the ids of the rules under "rules".
func (f *File) settingKeys(parent *syntax.Node) []offer {
	if parent != f.Tree.Root.Get("rules") {
		return nil
	}
	severity := skeleton(f.schema(nil, parent).Child(&syntax.Node{Parent: parent}), model.NoTransport)
	var offers []offer
	for _, rule := range f.Rules() {
		offers = append(offers, offer{label: rule.ID, kind: "key", documentation: prose(rule.Summary), key: rule.ID, value: severity})
	}
	return offers
}

// settingValues offers the rules, configs and servers of the project where the settings name one.
func (f *File) settingValues(at *site) []offer {
	root := f.Tree.Root
	inIgnore := func(key string) bool {
		return at.node.IsMember() && at.node.Key == key && at.parent.Parent.Is(syntax.Array) && at.parent.Parent == root.Get("ignore")
	}
	var offers []offer
	switch {
	case inIgnore("rule"):
		for _, rule := range f.Rules() {
			offers = append(offers, wordOffers(rule.Summary, rule.ID)...)
		}
	case inIgnore("path"), at.node != nil && at.node == root.Get("sync", "from"):
		for _, config := range f.Files.Siblings(f.Document) {
			offers = append(offers, wordOffers(config.Host.Name, project.Relative(f.Root, config.Path))...)
		}
	case inIgnore("server"), at.parent.Parent != nil && at.parent.Parent.Parent != nil && at.parent.Parent.Parent == root.Get("sync"):
		for _, config := range f.Files.Siblings(f.Document) {
			for _, s := range config.Servers {
				offers = append(offers, wordOffers(project.Relative(f.Root, config.Path), s.Name)...)
			}
		}
	}
	return offers
}

// ruleNamed returns the rule whose id is the key or the value under the cursor.
func (f *File) ruleNamed(n *syntax.Node, onKey bool) (Rule, bool) {
	id := ""
	if onKey && n.Parent == f.Tree.Root.Get("rules") {
		id = n.Key
	} else if !onKey && n.Key == "rule" {
		id = n.Str()
	}
	for _, rule := range f.Rules() {
		if rule.ID == id {
			return rule, true
		}
	}
	return Rule{}, false
}
