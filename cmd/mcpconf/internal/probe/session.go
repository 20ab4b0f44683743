package probe

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	// The newest version that opens with "initialize". Later ones open with
	// a request that many servers never answer, which would use up the time.
	protocolVersion = "2025-11-25"
	maxPages        = 1000
	maxItems        = 10_000
)

var errEndless = errors.New("the list does not end")

// converse shakes hands and lists what the server offers. The result's status
// is left to the caller, as is closing the session, which is nil if none began.
func (p *prober) converse(ctx context.Context, transport mcp.Transport) (result Result, session *mcp.ClientSession, err error) {
	defer func() {
		if recover() != nil { // the SDK trusts the shape of some answers
			err = errors.New("its answer is not valid MCP")
		}
		if err != nil && ctx.Err() != nil {
			err = context.Cause(ctx)
		}
	}()
	client := mcp.NewClient(&mcp.Implementation{Name: "mcpconf", Version: p.version}, &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{}})
	session, err = client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocolVersion})
	if err != nil {
		return result, nil, fmt.Errorf("the handshake failed: %w", err)
	}
	result.Startup = max(time.Since(p.started), 1)

	offers := session.InitializeResult().Capabilities
	if offers == nil {
		return result, session, nil
	}
	if offers.Tools != nil {
		if result.Tools, err = p.tools(ctx, session); err != nil {
			return result, session, fmt.Errorf("its tools could not be listed: %w", err)
		}
	}
	// A server is still of use without these two.
	if offers.Prompts != nil {
		if result.Prompts, err = p.prompts(ctx, session); err != nil {
			result.say("its prompts could not be listed: %s", p.secrets.line(err.Error()))
		}
	}
	if offers.Resources != nil {
		if result.Resources, err = p.resources(ctx, session); err != nil {
			result.say("its resources could not be listed: %s", p.secrets.line(err.Error()))
		}
	}
	return result, session, nil
}

func (p *prober) tools(ctx context.Context, session *mcp.ClientSession) ([]string, error) {
	return allPages(func(cursor string) ([]*mcp.Tool, string, error) {
		page, err := session.ListTools(ctx, &mcp.ListToolsParams{Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		return page.Tools, page.NextCursor, nil
	}, func(tool *mcp.Tool) string { return p.secrets.line(tool.Name) })
}

func (p *prober) prompts(ctx context.Context, session *mcp.ClientSession) ([]string, error) {
	return allPages(func(cursor string) ([]*mcp.Prompt, string, error) {
		page, err := session.ListPrompts(ctx, &mcp.ListPromptsParams{Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		return page.Prompts, page.NextCursor, nil
	}, func(prompt *mcp.Prompt) string { return p.secrets.line(prompt.Name) })
}

func (p *prober) resources(ctx context.Context, session *mcp.ClientSession) ([]Resource, error) {
	return allPages(func(cursor string) ([]*mcp.Resource, string, error) {
		page, err := session.ListResources(ctx, &mcp.ListResourcesParams{Cursor: cursor})
		if err != nil {
			return nil, "", err
		}
		return page.Resources, page.NextCursor, nil
	}, func(r *mcp.Resource) Resource { return Resource{p.secrets.line(r.Name), p.secrets.line(r.URI)} })
}

// allPages follows the cursors of a list, and keeps a little of each item.
func allPages[Item, Kept any](page func(cursor string) ([]*Item, string, error), keep func(*Item) Kept) ([]Kept, error) {
	var kept []Kept
	cursor := ""
	for range maxPages {
		items, next, err := page(cursor)
		if err != nil {
			return nil, err
		}
		if len(kept)+len(items) > maxItems {
			return nil, fmt.Errorf("%w within %d entries", errEndless, maxItems)
		}
		for _, item := range items {
			if item != nil {
				kept = append(kept, keep(item))
			}
		}
		if cursor = next; cursor == "" {
			return kept, nil
		}
	}
	return nil, fmt.Errorf("%w within %d pages", errEndless, maxPages)
}
