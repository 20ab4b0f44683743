package host

import (
	"time"

	"mcpconf/analysis/diag"
	"mcpconf/analysis/model"
)

var droid = &Host{
	ID: "droid", Name: "Droid",
	Version: "0.215.0", Evidence: "ran", Docs: "https://docs.factory.ai/cli/configuration/mcp",
	Layers: layers(
		&Source{In: NearestFirst, Paths: []string{".factory/mcp.json"}, Creates: ".factory/mcp.json", Servers: true},
		ofUser(inMovableHome("FACTORY_HOME_OVERRIDE", ".factory"), "mcp.json"),
	),
	AddLines: []AddLine{{Command: "droid mcp add", Options: []AddOption{
		{Names: "--type", Key: "type"}, {Names: "--env", Key: "env"}, {Names: "--header", Key: "headers"},
		{Names: "--no-oauth", Switch: true},
	}}},
	Syntax: Syntax{Comments: diag.Accepts, TrailingCommas: diag.RejectsFile, BOM: diag.RejectsFile},
	Layout: Layout{Key: "mcpServers"},
	Picks:  byType(Pick{Has: "command", Is: model.Stdio}),
	// An OAuth client is not written, as Droid wants the issuer beside it, which no other host has.
	Keys: usualKeys(
		disabledKey, milliseconds("timeout", model.CallTimeout), milliseconds("connectTimeout", model.StartupTimeout),
		key("enabledTools", model.AllowTools), key("disabledTools", model.DenyTools),
		key("oauth.clientId", model.ClientID).readOnly(), key("oauth.clientSecret", model.ClientSecret).readOnly(),
		key("oauth.scopes", model.Scopes), key("oauth.callbackPort", model.CallbackPort),
	),
	Vars: Vars{
		Expand:    []Usage{{model.Braced | model.BracedDefault, droidExpands, Fails}},
		Misread:   []Usage{{model.Workspace | model.UserHome, droidExpands, Fails}}, // ordinary variables, which nobody sets
		Otherwise: AsWritten, DefaultIfEmpty: true,
	},
	On: Effects{BadServer: diag.FailsToStart, NonObject: diag.FailsToStart, NoRoot: diag.Accepts, UnknownKey: diag.Ignores},
	Clashes: []Clash{{
		Key: "oauth.clientId", Message: `by Droid's schema, "clientId" needs "authorizationServerIssuer" beside it, and no "clientMetadataUrl"`,
		When: func(s *model.Server) bool {
			return s.Node.Get("oauth", "authorizationServerIssuer") == nil || s.Node.Get("oauth", "clientMetadataUrl") != nil
		},
	}},
	Names:   Names{Fold: droidName},
	Tools:   Tools{Name: "{server}___{tool}", Server: droidName, Matching: Exact, EmptyAllowsAll: true, Qualified: true},
	Process: Process{Start: Directly, StartLimit: 30 * time.Second},
}

const droidExpands = model.Env | model.Headers | model.ClientID | model.ClientSecret

func droidName(name string) string {
	name = Replace(name, "_-", '-')
	return name[:min(len(name), 32)]
}
