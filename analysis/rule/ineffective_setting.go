package rule

import (
	"cmp"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/lazy"
	"mcpconf/analysis/model"
	"mcpconf/analysis/syntax"
)

var ineffectiveSetting = &Rule{
	ID:      "ineffective-setting",
	Summary: "A setting of a server's description has no effect, or undoes another.",
	For:     listsOffers,
	File:    func(p *Pass) { checkCacheAge(p, p.Tree.Root, "enableCaching") },
	Server: func(p *Pass, s *model.Server) {
		checkAuth(p, s)
		checkOperation(p, s.Node)
		checkOffers(p, s.Node)
	},
}

func isFalse(n *syntax.Node) bool { return n.Is(syntax.Bool) && !n.IsTrue() }

func checkAuth(p *Pass, s *model.Server) {
	auth := s.Node.Get("transport", "auth")
	credential := cmp.Or(auth.Get("token"), auth.Get("secretRef"))
	kind := auth.Get("type").Str()
	needsCredential := kind == "bearer" || kind == "api_key"
	sendsNone := kind == "none" || auth.Get("type") == nil
	switch {
	case !auth.Is(syntax.Object):
	case s.Transport == model.Stdio:
		p.Warn(auth, `"auth" is not for a local server`).Remove(Unsafe)
	case credential == nil && needsCredential:
		p.Warn(auth, `%q needs a "secretRef" or a "token"`, kind)
	case credential != nil && sendsNone:
		p.Warn(credential, `%s is not sent while the "type" of "auth" is "none"`, diag.Label(credential)).OnKey()
	}
}

func checkOperation(p *Pass, server *syntax.Node) {
	limit, health, approval := server.Get("rateLimit"), server.Get("healthCheck"), server.Get("toolApproval")
	if cmp.Or(limit.Get("requestsPerMinute"), limit.Get("requestsPerHour"), limit.Get("burstSize")) != nil && !limit.Get("enabled").IsTrue() {
		p.Warn(limit, `the limits have no effect without "enabled": true`).
			Fix(Unsafe, `Set "enabled" to true`, func(e *syntax.Editor) { setKey(e, limit, "enabled", true) })
	}
	if exceeds(limit.Get("requestsPerMinute"), limit.Get("requestsPerHour")) {
		p.Note(limit.Get("requestsPerMinute"), "more requests are allowed in a minute than in an hour")
	}
	timeout, interval := health.Get("timeout"), health.Get("interval")
	if timeout.Is(syntax.Number) && interval.Is(syntax.Number) && !exceeds(interval, timeout) {
		p.Note(timeout, "a health check may still be running when the next is due")
	}
	for _, n := range []*syntax.Node{timeout, interval, server.Get("transport", "retryDelay"), server.Get("streaming", "heartbeatIntervalMs")} {
		if n.Is(syntax.Number) && n.Float() < 100 && !p.Claimed(n) {
			p.Note(n, "%s is in milliseconds; were seconds meant?", diag.Label(n))
		}
	}
	if approval.Get("requireApproval").IsTrue() && approval.Get("approvalStrategy").Str() == "auto_approve" {
		p.Note(approval.Get("approvalStrategy"), "approval is required, and then given automatically")
	}
	if status := server.Get("status").Str(); server.Get("autoStart").IsTrue() && status != "" && status != "active" {
		p.Note(server.Get("autoStart"), "the server starts automatically, though it is not active")
	}
	if created, updated := server.Get("createdAt"), server.Get("updatedAt"); created != nil && updated != nil && updated.Text < created.Text {
		p.Note(updated, `"updatedAt" is before "createdAt"`)
	}
	if version := server.Get("serverInfo", "version"); version.Is(syntax.String) && !semver().MatchString(version.Text) {
		p.Note(version, `"version" is meant to be a semantic version, such as "1.0.0"`)
	}
}

var semver = lazy.Regexp(`^\d+\.\d+\.\d+([-+].+)?$`)

func checkOffers(p *Pass, server *syntax.Node) {
	for _, tool := range server.Get("tools").Items() {
		confirms := tool.Get("requiresConfirmation").IsTrue()
		if tool.Get("sideEffects").Str() == "delete" && !confirms && !server.Get("toolApproval", "requireApproval").IsTrue() {
			p.Note(tool.Get("sideEffects"), "the tool deletes, with neither confirmation nor approval")
		}
		if message := tool.Get("confirmationMessage"); message != nil && !confirms {
			p.Note(message, `"confirmationMessage" is never shown without "requiresConfirmation"`).OnKey()
		}
	}
	for _, resource := range server.Get("resources").Items() {
		if resource.Get("content") != nil && resource.Get("contentUrl") != nil {
			p.Note(resource.Get("contentUrl"), `the resource has both "content" and "contentUrl"`).OnKey()
		}
		checkCacheAge(p, resource, "cacheable")
	}
}

func checkCacheAge(p *Pass, object *syntax.Node, switchKey string) {
	if age := object.Get("cacheMaxAge"); age != nil && isFalse(object.Get(switchKey)) {
		p.Note(age, `"cacheMaxAge" has no effect while caching is off`)
	}
}
