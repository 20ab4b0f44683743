package probe

import (
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"
)

const (
	maxPages = 1000
	maxItems = 10_000
)

// listParams can hold an empty cursor, unlike the SDK's.
type listParams struct {
	Meta   params  `json:"_meta,omitempty"`
	Cursor *string `json:"cursor,omitempty"`
}

// list follows the cursors of "tools", "prompts" or "resources" as the host does, and returns the pages.
func (s *session) list(ctx context.Context, kind string) ([]gjson.Result, error) {
	arguments := listParams{Meta: s.meta}
	// MCP 2026-07-28 says that an empty cursor does not end the list. Before that, it was up to the host.
	followsEmpty := s.Client.FollowsEmptyCursor || s.meta != nil

	var pages []gjson.Result
	items := 0
	seen := map[string]bool{}
	for range maxPages {
		page, err := s.call(ctx, kind+"/list", arguments)
		if err != nil {
			return nil, err
		}
		items += int(page.Get(kind + ".#").Int())
		if items > maxItems {
			return nil, reject("the list does not end within %d entries", maxItems)
		}
		pages = append(pages, page)

		next := page.Get("nextCursor")
		switch {
		case next.Type != gjson.String, next.Str == "" && !followsEmpty:
			return pages, nil
		case seen[next.Str] && s.Client.EndsAtRepeatedCursor:
			return slices.CompactFunc(pages, func(a, b gjson.Result) bool { return a.Raw == b.Raw }), nil
		case seen[next.Str]:
			return nil, reject(`the list does not end: "nextCursor" is %q again; the last page must have none`, s.text(page, "nextCursor"))
		}
		seen[next.Str] = true
		arguments.Cursor = &next.Str
	}
	return nil, reject("the list does not end within %d pages", maxPages)
}

// listTools keeps the tools that the host keeps.
func (s *session) listTools(ctx context.Context) error {
	pages, err := s.list(ctx, "tools")
	if err != nil {
		return err
	}
	var faults []string
	for _, page := range pages {
		if fault := firstFault(page, toolPageFields, s.Client.RepairsTools); fault != "" {
			if s.Client.DropsInvalidTools || s.Client.FailsOnInvalidTool {
				return reject("%s rejects the list: %s", s.HostName, fault)
			}
			faults = append(faults, fault)
		}
		tools := page.Get("tools").Array()
		before := len(s.result.Tools)
		for _, tool := range tools {
			fault := toolFault(tool, s.Client.RepairsTools)
			if fault != "" {
				faults = append(faults, "in "+s.describe(tool)+", "+s.secrets.line(fault))
			}
			if dropped := fault != "" && s.Client.DropsInvalidTools; !dropped && tool.IsObject() {
				s.keep(tool)
			}
		}
		noneValid := s.Client.DropsInvalidTools && len(tools) > 0 && len(s.result.Tools) == before
		anyIsFatal := s.Client.FailsOnInvalidTool && faults != nil
		if noneValid || anyIsFatal {
			s.result.Tools, s.result.ContextTokens = nil, nil
			return reject("%s rejects the list: %s", s.HostName, faults[len(faults)-1])
		}
	}
	s.sayFaults(faults)
	return nil
}

func (s *session) describe(tool gjson.Result) string {
	if name := s.text(tool, "name"); name != "" {
		return fmt.Sprintf("tool %q", name)
	}
	return "a tool"
}

func (s *session) keep(tool gjson.Result) {
	if s.result.ContextTokens == nil {
		s.result.ContextTokens = map[string]int{}
	}
	name := s.text(tool, "name")
	s.result.Tools = append(s.result.Tools, name)
	s.result.ContextTokens[name] = contextTokens(tool)
}

func (s *session) sayFaults(faults []string) {
	const most = 5
	consequence := "some hosts reject its list of tools"
	if s.Client.DropsInvalidTools {
		consequence = s.HostName + " leaves out a tool"
	}
	for _, fault := range faults[:min(most, len(faults))] {
		s.result.say("%s: %s", consequence, fault)
	}
	if len(faults) > most {
		s.result.say("and %d more like these", len(faults)-most)
	}
}

// contextTokens estimates what a tool's definition costs in a prompt, from the parts that a host sends to its model.
func contextTokens(tool gjson.Result) int {
	// On 63 tools of five npm servers (everything, filesystem, memory, Playwright and Context7),
	// this gave 1% to 7% more than the tokenizer o200k_base. Other models count differently.
	const bytesPerToken = 4.5
	definition := tool.Get("{name,description,inputSchema}|@ugly").Raw
	return max(1, int(float64(len(definition))/bytesPerToken))
}
