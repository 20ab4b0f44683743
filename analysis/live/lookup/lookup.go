// Package lookup asks an MCP registry for the record of a server.
package lookup

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/secret"
)

// Official is the registry that is asked when no other is named.
const Official = "https://registry.modelcontextprotocol.io"

// patience is for all the requests of one lookup together.
const patience = 12 * time.Second

// Answer is what a registry has under a name.
type Answer struct {
	// Registry is the one that was asked, without any credential.
	Registry string
	// Record is JSON, with the record's status. When the registry has none, Refusal says so, with the nearest names.
	Record, Refusal string
}

type listing struct {
	Server struct{ Name, Version string }
}

var errNotFound = errors.New("it has no such page")

// Ask looks up a name, which may end in "@version". The address may be empty, for the official registry.
func Ask(ctx context.Context, address, name string) (Answer, error) {
	base, err := url.Parse(cmp.Or(address, Official))
	if err != nil || base.Host == "" || !slices.Contains([]string{"http", "https"}, base.Scheme) || base.RawQuery != "" {
		return Answer{}, errors.New("a registry's address has the form https://HOST")
	}
	servers := strings.TrimSuffix(strings.TrimRight(base.String(), "/"), "/v0.1") + "/v0.1/servers"
	base.User = nil
	answer := Answer{Registry: secret.Redact(base.String())}
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()

	name, version, _ := strings.Cut(name, "@")
	version = cmp.Or(version, "latest")
	var found listing
	answer.Record, err = get(ctx, servers+"/"+url.QueryEscape(name)+"/versions/"+url.QueryEscape(version), &found)
	isOtherVersion := version != "latest" && found.Server.Version != version
	switch {
	case errors.Is(err, errNotFound):
		answer.Refusal = "the registry " + answer.Registry + " has no " + missing(ctx, servers, name, version)
		return answer, nil
	case err != nil:
	case found.Server.Name != name, isOtherVersion:
		err = errors.New("its answer is not the record that was asked for")
	default:
		return answer, nil
	}
	return Answer{}, fmt.Errorf("nothing was added, because of the registry %s: %w", answer.Registry, err)
}

// missing says what the registry lacks, and what it has instead. Its search matches only a part of a name, and ranks nothing.
func missing(ctx context.Context, servers, name, version string) string {
	const mostNamed = 5
	namespace, short, _ := strings.Cut(name, "/")
	var near []string
	for _, part := range []string{name, short, namespace + "/"} {
		var page struct{ Servers []listing }
		_, _ = get(ctx, servers+"?version=latest&limit=100&search="+url.QueryEscape(part), &page) // the name is unknown all the same
		for _, other := range page.Servers {
			if other.Server.Name == name && version != "latest" {
				return fmt.Sprintf("version %s of %s; the newest is %s", version, name, diag.Quote(other.Server.Version))
			}
			if other.Server.Name != name && !slices.Contains(near, other.Server.Name) {
				near = append(near, other.Server.Name)
			}
		}
	}
	if nearest := diag.Nearest(name, near); nearest != "" {
		near = []string{nearest}
	}
	if len(near) == 0 {
		return "server " + name + "; check the name, or start a URL with https://"
	}
	return "server " + name + "; did you mean " + diag.List(diag.QuoteAll(near[:min(len(near), mostNamed)]), "or") + "?"
}

// get returns the JSON at an address, and decodes it too.
func get(ctx context.Context, address string, into any) (string, error) {
	const longest = 4 << 20
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return "", errors.New("its address is no URL")
	}
	request.Header.Set("Accept", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", unreached(err)
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(io.LimitReader(response.Body, longest))
	switch {
	case response.StatusCode == http.StatusNotFound:
		return "", errNotFound
	case response.StatusCode != http.StatusOK:
		return "", fmt.Errorf("it answers with status %d (%s)", response.StatusCode, http.StatusText(response.StatusCode))
	case err != nil:
		return "", unreached(err)
	case json.Unmarshal(body, into) != nil:
		return "", errors.New("its answer is not the JSON of an MCP registry; check the address")
	}
	return string(body), nil
}

func unreached(err error) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("it did not answer within %v; try again later", patience)
	}
	if failed, ok := errors.AsType[*url.Error](err); ok {
		err = failed.Err // without the address, which may hold a credential
	}
	return fmt.Errorf("it cannot be reached (%w)", err)
}
