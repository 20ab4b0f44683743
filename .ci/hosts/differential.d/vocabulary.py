"""The keys and values that mutations draw on, right and wrong alike. Nothing here says which is which."""

from dataclasses import dataclass
from typing import TypeAlias


@dataclass(frozen=True)
class Raw:
    """Text that goes into the file as it stands."""

    text: str


Json: TypeAlias = "None | bool | int | float | str | Raw | list[Json] | dict[str, Json]"
Entry: TypeAlias = "dict[str, Json]"

# The names that the oracle has for the hosts.
CLAUDE, OPENCODE, OPENCODE_2 = "claude-code", "opencode", "opencode-2"
OPENCODE_VERSIONS = {OPENCODE: 1, OPENCODE_2: 2}
URL = "http://127.0.0.1:3111/mcp"

# What the entries name exists, so that a failure is one on any machine.
VARIABLES = {"PROGRAM": "npx", "ENDPOINT": URL, "PORT": "3111", "TENANT": "acme", "ON": "true", "LIMIT": "60000"}
PROGRAMS = [f"{start}{folder}/server" for start in ("", "bin/", "my tools/", ".home/") for folder in ("bin", "my tools")]
TEXTS = {"tenant.txt": "acme\n", "endpoint.txt": URL + "\n"}

ANY_VALUE: list[Json] = [
    None, None, True, False, 0, -1, 60000, 1.5, "", "true", "60000", [], [1], [None], [[]], [{}], ["npx"], {}, {"a": 1}, {"a": "b"},
]  # fmt: skip

TYPES = [
    "stdio", "http", "streamable-http", "sse", "ws", "local", "remote", "streamableHttp", "streamable_http", "streamablehttp",
    "http-stream", "HTTP", "SSE", "Stdio", "STDIO", "Local", "Remote", "https", "url", "websocket", "wss", "sse-ide", "ws-ide",
    "sdk", "claudeai-proxy", "command", "docker", "grpc", "", " http", "local ", "${TYPE}",
]  # fmt: skip

URLS = [
    "http://localhost:3111/mcp", "https://localhost/mcp", "https://localhost:443/mcp", "HTTP://LOCALHOST:3111/mcp",
    "http://127.0.0.1:3111", "http://127.0.0.1:3111/sse", URL + "/", URL + "?team=a&b=c d", URL + "#top", URL + "/a b", URL + "/%zz",
    URL + "/é", "http://user:pass@127.0.0.1:3111/mcp", "ws://127.0.0.1:3111/mcp", "ftp://127.0.0.1:3111/mcp",
    "htp://127.0.0.1:3111/mcp", "sse://127.0.0.1:3111/mcp", "localhost:3111/mcp", "127.0.0.1:3111/mcp", "//127.0.0.1:3111/mcp",
    "http:/127.0.0.1:3111/mcp", "http:127.0.0.1:3111/mcp", "http//127.0.0.1:3111/mcp", "http:\\\\127.0.0.1:3111\\mcp",
    "http://127.0.0.1:99999/mcp", "http://127.0.0.1:port/mcp", "http://127.0.0.1 :3111/mcp", "http://", "/mcp", "", " ", " " + URL,
    URL + " ", f"<{URL}>", f'"{URL}"', "not a url", "<YOUR_URL>",
]  # fmt: skip

COMMANDS = [
    "uvx", "./bin/server", "bin/server", "./my tools/server", "my tools/server", "~/bin/server", "npx -y notes-mcp", "uvx notes-mcp",
    "./bin/server --stdio", "TENANT=acme npx", "cd bin && ./server", " npx", "npx ", '"npx"', "'./my tools/server'", "", " ",
    "${HOME}/bin/server", "$HOME/bin/server", "{env:HOME}/bin/server", "${workspaceFolder}/bin/server", "${userHome}/bin/server",
    "${CLAUDE_PROJECT_DIR}/bin/server", "${CLAUDE_PROJECT_DIR:-.}/bin/server", "${CLAUDE_PLUGIN_ROOT}/bin/server", URL, "<command>",
]  # fmt: skip

FOLDERS = [".", "bin", "./my tools", "", "~", "~/bin", "{env:HOME}", "${HOME}", "$HOME", "${workspaceFolder}", "${env:HOME}"]

# @ stands for the variable's name, and = for its value.
VARIABLE_FORMS = [
    "${@}", "${@:-=}", "${@:-}", "{env:@}", "${env:@}", "$@", "%@%", "${input:@}", "${@-=}", "${@:?unset}", "${ @ }", "{env:@:-=}",
    "{env: @}", "{ENV:@}", "{{@}}", "${{ secrets.@ }}", "$(printenv @)",
]  # fmt: skip

HEADER_NAMES = ["X-Team", "x_team", "X.Team", "Authorization", "X Team", "X-Team:", " X-Team", "", "X-Tëam", "X(Team)", "X/Team", "X-${TENANT}", "X-{env:TENANT}"]
HEADER_VALUES = ["acme", "", " acme ", "a\tb", "a\nb", "acme\n", "a\r\nb", "café", "a→b", "Bearer ${TENANT}", "Bearer {file:tenant.txt}", "${NPM_TOKEN}"]
ENV_NAMES = ["LOG_LEVEL", "log-level", "A B", "A=B", "", "1A", "É", "${TENANT}"]

# A timeout of a few milliseconds is a race with the server, which no check of the file can call.
TIMEOUTS: list[Json] = [
    45000, 600000, 2**31 - 1, 0, -1, 60000.5, Raw("60000.0"), Raw("6e4"), Raw("1e400"), 2**53, "60000", "60s", {}, {"startup": 60000},
    {"catalog": 60000, "execution": 60000}, {"catalog": 45000, "execution": 60000}, {"execution": "60000"}, {"startup": 0},
    {"request": 60000},
]  # fmt: skip

OAUTH: dict[str, list[Json]] = {
    "clientId": ["app"], "clientSecret": ["${TENANT}"], "scope": ["read write", ["read"]], "scopes": ["read write", ["read"], ""],
    "callbackPort": [8123, 65535, 65536, "8123"], "redirectUri": ["http://127.0.0.1:8123/callback", "callback"],
    "authServerMetadataUrl": ["https://localhost/.well-known/openid-configuration", "http://127.0.0.1:3111/meta", "https://", "${ENDPOINT}"],
    "client_id": ["app"], "client_secret": ["{env:TENANT}"], "callback_port": [8123, 65536], "redirect_uri": ["http://127.0.0.1:8123/callback"],
    "auth_server_metadata_url": ["https://localhost/.well-known/openid-configuration"], "enabled": [True], "audience": ["api"],
}  # fmt: skip

# Keys of both hosts and of others, with values that some host would take.
KEYS: dict[str, list[Json]] = {
    "args": [["--stdio"], "--stdio"], "env": [{"LOG": "debug"}, ["LOG=debug"]], "environment": [{"LOG": "debug"}], "envFile": [".env"],
    "cwd": ["."], "headers": [{"X-Team": "acme"}], "headersHelper": ["echo {}"], "oauth": [{}, False, True], "timeout": [60000],
    "enabled": [True, False], "disabled": [True, False], "codemode": [True, False], "protocol": ["auto", "legacy", "2025-11-25"], "alwaysLoad": [True],
    "tools": [["*"], ["echo"], [], [{"name": "echo", "permission_policy": "always_deny"}], [{"name": "echo"}]],
    "toolPermissions": [{}, {"echo": "allow"}], "discoveryCache": [True], "bareElicitationCapability": [True], "request_timeout_ms": [60000],
    "transport": ["stdio", "http", {"type": "http"}], "transportType": ["stdio"], "serverUrl": [URL], "httpUrl": [URL],
    "description": ["Notes"], "name": ["notes"], "autoApprove": [["echo"]], "alwaysAllow": [[]], "disabledTools": [["echo"]],
    "includeTools": [["echo"]], "trust": [True], "startup_timeout_sec": [20], "source": ["custom"], "_comment": ["ours"],
}  # fmt: skip

OWN_KEYS = {
    CLAUDE: ["type", "command", "args", "env", "url", "headers", "headersHelper", "oauth", "timeout", "alwaysLoad", "tools",
             "toolPermissions", "discoveryCache", "bareElicitationCapability", "request_timeout_ms"],
    OPENCODE: ["type", "command", "environment", "cwd", "url", "headers", "oauth", "enabled", "timeout", "disabled", "codemode"],
}  # fmt: skip
OWN_KEYS[OPENCODE_2] = [*OWN_KEYS[OPENCODE], "protocol"]

SYNONYMS = {
    "type": ["transport", "transportType", "kind"], "command": ["cmd", "commands", "run"], "args": ["arguments", "argv"],
    "url": ["serverUrl", "httpUrl", "uri", "endpoint", "baseUrl"], "env": ["environment", "envs"], "environment": ["env"],
    "headers": ["http_headers", "header"],
}  # fmt: skip

NAMES = [
    "workspace", "Workspace", "computer-use", "computer_use", "claude-in-chrome", "Claude in Chrome", "claude_in_chrome", "Claude Preview",
    "Claude_Browser", "Claude-Browser", "claude-code-remote", "claude-device", "remote-devices", "webagent", "hearthbot", "__proto__",
    "constructor", "toString", "ide", "claude", "servers", "timeout", "mcp", "mcpServers", "type", "command", "enabled", "my notes", "a.b",
    "@acme/notes", "a__b", "заметки", "", "7", "n" * 130, "$schema", "_comment",
]  # fmt: skip

ROOT_KEYS = ["mcpServers", "mcp", "servers", "mcpservers", "mcp_servers", "McpServers", "mcpServer", "MCP", "context_servers"]

SETTINGS: dict[str, list[Json]] = {
    "$schema": ["https://opencode.ai/config.json", 1], "inputs": [[]], "version": [1], "_comment": ["ours"], "theme": ["dark", 1],
    "model": ["acme/large", 1], "share": ["disabled", True, "never"], "logLevel": ["WARN", "debug"], "autoupdate": [False, "notify", "no"],
    "instructions": [["tenant.txt"], "tenant.txt"], "permission": ["ask", {"notes_*": "deny"}, {"notes_*": False}],
    "tools": [{"notes_*": False}, {"notes_*": "deny"}, ["notes_*"]], "agent": [{"plan": {"tools": {"notes_*": True}}}, []],
    "permissions": [{"edit": "ask"}, [{"action": "notes_*", "resource": "*", "effect": "deny"}], [{"action": "notes_*"}]],
    "experimental": [{"mcp_timeout": 60000}, {"mcp_timeout": "60s"}], "snapshot": [False, "off"], "username": ["dev", None],
}  # fmt: skip
