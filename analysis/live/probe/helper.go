package probe

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"maps"
	"net/http"
)

// runHeadersHelper adds the headers that the server's helper prints. The result is empty unless it fails.
func (p *prober) runHeadersHelper(ctx context.Context) (result Result) {
	child, err := p.start(shellCommand(p.HeadersHelper))
	if err != nil {
		result.fail("its headers helper failed: %s", p.secrets.line(cmp.Or(p.checkFolder(), err).Error()))
		return result
	}
	_ = child.stdin.Close()
	printed := make(chan []byte, 1)
	go func() {
		output, _ := io.ReadAll(io.LimitReader(child.stdout, 1<<20))
		printed <- output
	}()
	var output []byte
	select {
	case output = <-printed:
	case <-ctx.Done():
	}
	child.stop(ctx.Err() == nil)

	// What it printed is never shown, since it is meant to be a credential.
	var headers map[string]string
	invalid := json.Unmarshal(output, &headers)
	for _, value := range headers {
		p.secrets.add(value)
	}
	switch {
	case ctx.Err() != nil:
		result.fail("timed out: its headers helper did not finish within %v", p.limit)
	case !child.ProcessState.Success():
		result.fail("its headers helper failed (%v)", child.ProcessState)
	case invalid != nil || headers == nil:
		result.fail("its headers helper did not print a JSON object of strings")
	default:
		p.Headers = canonical(p.Headers)
		maps.Copy(p.Headers, canonical(headers))
		return result
	}
	p.quote(&result, "stderr", &child.stderr)
	return result
}

func canonical(headers map[string]string) map[string]string {
	out := map[string]string{}
	for name, value := range headers {
		out[http.CanonicalHeaderKey(name)] = value
	}
	return out
}
