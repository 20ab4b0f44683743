package host

// AddLine is a command with which a host adds a server to its own config. READMEs often give one in place of JSON.
type AddLine struct {
	Host *Host
	// Command is the program with the words that always follow it. A name comes next, and then a command or a URL.
	Command string
	// JSON is set when the server is given as an entry. Without a name before it, the entry holds its own.
	JSON    bool
	Options []AddOption
	// OptionsFirst is set when every word after the server's program is an argument of that program.
	OptionsFirst bool
}

// AddOption is an option of an AddLine.
type AddOption struct {
	// Names are its spellings, with spaces between them.
	Names string
	// Key is where the value goes in the host's entry, with dots. It is empty for an option that is not about the server.
	Key string
	// Switch is set when it takes no value, and Many when it takes several in a row.
	Switch, Many bool
}

// AddLines follow each program's --help, and Gemini CLI's source, at the versions in the hosts' declarations.
var AddLines = []AddLine{
	{Host: claudeCode, Command: "claude mcp add", Options: []AddOption{
		scopeOption, claudeSecretOption, {Names: "--web", Switch: true}, {Names: "-t --transport", Key: "type"},
		{Names: "-e --env", Key: "env", Many: true}, {Names: "-H --header", Key: "headers", Many: true},
		{Names: "--client-id", Key: "oauth.clientId"}, {Names: "--callback-port", Key: "oauth.callbackPort"},
	}},
	{Host: claudeCode, Command: "claude mcp add-json", JSON: true, Options: []AddOption{scopeOption, claudeSecretOption}},
	{Host: codex, Command: "codex mcp add", OptionsFirst: true, Options: []AddOption{
		{Names: "-c --config --enable --disable --oauth-client-registration"},
		{Names: "--env", Key: "env"}, {Names: "--url", Key: "url"}, {Names: "--bearer-token-env-var", Key: "bearer_token_env_var"},
		{Names: "--oauth-client-id", Key: "oauth.client_id"}, {Names: "--oauth-client-secret", Key: "oauth.client_secret"},
		{Names: "--oauth-resource", Key: "oauth_resource"},
	}},
	{Host: gemini, Command: "gemini mcp add", Options: []AddOption{
		scopeOption, {Names: "-t --transport --type", Key: "type"}, {Names: "-e --env", Key: "env"}, {Names: "-H --header", Key: "headers"},
		{Names: "--timeout", Key: "timeout"}, {Names: "--trust", Key: "trust", Switch: true}, {Names: "--description", Key: "description"},
		{Names: "--include-tools", Key: "includeTools", Many: true}, {Names: "--exclude-tools", Key: "excludeTools", Many: true},
	}},
	{Host: droid, Command: "droid mcp add", Options: []AddOption{
		{Names: "--type", Key: "type"}, {Names: "--env", Key: "env"}, {Names: "--header", Key: "headers"}, {Names: "--no-oauth", Switch: true},
	}},
	{Host: vscode, Command: "code --add-mcp", JSON: true},
	{Host: vscode, Command: "code-insiders --add-mcp", JSON: true},
}

var (
	scopeOption = AddOption{Names: "-s --scope"}
	// Claude Code asks for the secret, and keeps it outside the config.
	claudeSecretOption = AddOption{Names: "--client-secret", Switch: true}
)
