// What servers receive from the real Claude Code and OpenCode, through files that mcpconf wrote. The oracle plays every server.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { askHost, folder } from "./helpers.mjs";

const { MCPCONF } = process.env;
const origin = "http://127.0.0.1:38471";

function generateAndAsk(t, files, source, variables, hosts = ["claude-code", "opencode"]) {
  return runAndAsk(t, files, [["generate", source, "--to", "claude-code,opencode"]], variables, hosts);
}

/** Writes the files into a new project, runs the commands, and returns what each real host then does. */
function runAndAsk(t, files, commands, variables, hosts) {
  const project = folder(t, files);
  for (const args of commands) {
    execFileSync(MCPCONF, args, { cwd: project, env: { HOME: path.join(project, "nowhere") } });
  }
  return hosts.map((host) => {
    const report = askHost(host, project, variables);
    assert.ok(report.accepted, `${host}: ${report.messages}`);
    assert.deepEqual(report.unmatched.filter((seen) => seen.transport === "stdio"), [], `${host} started something else`);
    return report;
  });
}

function saw(report, name) {
  const server = report.servers[name];
  assert.equal(server?.status, "connected", `${report.host}: ${name}: ${server?.messages}`);
  return server.saw;
}

const text = 'a "quoted" é \\ word';
const local = (v) => ({ command: "npx", args: ["-y", "db-mcp", `--schema=${v("SCHEMA")}`, text], env: { DSN: `db://${v("DB_HOST")}/app`, MODE: text } });
const remote = (v) => ({ url: `${origin}/${v("TENANT")}/mcp`, headers: { Authorization: `Bearer ${v("API_TOKEN")}`, "X-Team": "core" } });
const joined = ({ command, args, env }) => ({ type: "local", command: [command, ...args], environment: env });
const braced = (name) => "${" + name + "}";
const envColon = (name) => "${env:" + name + "}";
const curly = (name) => "{env:" + name + "}";
const feed = { url: `${origin}/sse` };
const off = { command: "uvx", args: ["off-mcp"] };
const definitions = ".agenstra/mcp-definitions";

// Claude Code would start an entry that says "disabled", so as the source it has none.
const sources = {
  ".mcp.json": { ".mcp.json": { mcpServers: { db: local(braced), api: { type: "http", ...remote(braced) }, feed: { type: "sse", ...feed } } } },
  ".cursor/mcp.json": { ".cursor/mcp.json": { mcpServers: { db: local(envColon), api: remote(envColon), feed, off: { ...off, disabled: true } } } },
  ".vscode/mcp.json": {
    ".vscode/mcp.json": {
      inputs: [{ type: "promptString", id: "api-token", description: "Token", password: true }],
      servers: {
        db: { type: "stdio", ...local(envColon) },
        api: { type: "http", ...remote((name) => (name === "API_TOKEN" ? "${input:api-token}" : envColon(name))) },
        feed: { type: "sse", ...feed },
        off: { ...off, disabled: true },
      },
    },
  },
  "opencode.json": {
    "opencode.json": {
      mcp: { db: joined(local(curly)), api: { type: "remote", ...remote(curly) }, feed: { type: "remote", ...feed }, off: { ...joined(off), enabled: false } },
    },
  },
  ".agenstra": {
    ".agenstra/metadata.json": { version: "1", appName: "app" },
    [`${definitions}/db.mcp.json`]: joined(local(envColon)),
    [`${definitions}/api.mcp.json`]: remote(envColon),
    [`${definitions}/feed.mcp.json`]: feed,
    [`${definitions}/off.mcp.json`]: { ...joined(off), enabled: false },
  },
};

for (const [source, files] of Object.entries(sources)) {
  test(`from ${source}`, (t) => {
    const values = { SCHEMA: "public", DB_HOST: "primary", TENANT: "acme", API_TOKEN: "stand-in" };
    const meant = { ...local((name) => values[name]), ...remote((name) => values[name]) };
    const settings = { ".mcpconf.json": { versions: { opencode: 1 } } }; // which reaches an SSE server by itself
    for (const report of generateAndAsk(t, { ...files, ...settings }, source, Object.entries(values).map((pair) => pair.join("=")))) {
      const { command, args, env } = saw(report, "db");
      const { url, headers } = saw(report, "api");
      assert.deepEqual(
        { command, args, env: { DSN: env.DSN, MODE: env.MODE }, url, headers: { Authorization: headers.authorization, "X-Team": headers["x-team"] } },
        meant,
      );
      assert.equal(saw(report, "feed").transport, "sse");
      assert.ok([undefined, "disabled"].includes(report.servers.off?.status), `${report.host} starts the disabled server`);
    }
  });
}

test("the demo", (t) => {
  const demo = JSON.parse(fs.readFileSync("testdata/demo/.mcp.json", "utf8").replaceAll(/https:\/\/[^/]+/g, origin));
  const variables = ["GITHUB_TOKEN=stand-in", "DATABASE_URI=db://primary/orders", "LOG_LEVEL=debug"];
  const commands = [["check", "--fix"], ["generate", ".mcp.json", "--to", "opencode"]];
  const [claude, ...opencodes] = runAndAsk(t, { ".mcp.json": demo }, commands, variables, ["claude-code", "opencode", "opencode-2"]);
  // OpenCode 2 adds a parameter of its own to a URL.
  const essence = ({ command, args, url, headers }) => ({ command, args, url: url?.replace("?codemode=false", ""), authorization: headers?.authorization });
  for (const opencode of opencodes) {
    for (const name of Object.keys(demo.mcpServers)) {
      assert.deepEqual(essence(saw(opencode, name)), essence(saw(claude, name)));
    }
    assert.equal(saw(opencode, "github").headers.authorization, "Bearer stand-in");
    // The oracle lists a variable only if it differs from the host's own, as an untranslated one would.
    // OpenCode has no ${LOG_LEVEL:-info}, so it is given the default.
    assert.deepEqual(saw(opencode, "orders-db").env, { LOG_LEVEL: "info" });
  }
});

test("into a file for OpenCode 2", (t) => {
  const source = { mcpServers: { db: { ...local(braced), timeout: 60000 }, feed: { type: "sse", ...feed }, off: { ...off, disabled: true } } };
  const target = { mcp: { servers: { db: joined({ command: "npx", args: ["old-mcp"] }), off: joined(off) } } };
  const files = { ".github/mcp.json": source, "opencode.json": target };
  for (const report of generateAndAsk(t, files, ".github/mcp.json", ["SCHEMA=public", "DB_HOST=primary"], ["opencode", "opencode-2"])) {
    assert.deepEqual(saw(report, "db").args, ["-y", "db-mcp", "--schema=public", text]);
    assert.deepEqual(report.servers.db.config.timeout, report.host === "opencode" ? 60000 : { catalog: 60000, execution: 60000 });
    assert.deepEqual(saw(report, "feed").args, ["-y", "mcp-remote", feed.url]);
    assert.equal(report.servers.off.status, "disabled");
  }
});

test("after add, rename and remove", (t) => {
  const files = {
    ".mcp.json": { mcpServers: { old: { command: "uvx", args: ["old-mcp"] }, gone: { command: "uvx", args: ["gone-mcp"] }, parked: off } },
    ".claude/settings.json": { disabledMcpjsonServers: ["parked"] },
    "opencode.json": { mcp: { old: joined({ command: "uvx", args: ["old-mcp"] }), gone: joined({ command: "uvx", args: ["gone-mcp"] }) } },
  };
  const commands = [
    ["add", "db", "--env", `MODE=${text}`, "--", "npx", "-y", "db-mcp", "--schema=${SCHEMA}"],
    ["add", "api", `${origin}/mcp`, "--header", "Authorization: Bearer ${API_TOKEN}"],
    ["rename", "old", "new"],
    ["rename", "parked", "resting"],
    ["remove", "gone"],
  ];
  for (const report of runAndAsk(t, files, commands, ["SCHEMA=public", "API_TOKEN=stand-in"], ["claude-code", "opencode", "opencode-2"])) {
    const connected = Object.keys(report.servers).filter((name) => report.servers[name].status === "connected");
    assert.deepEqual(connected.sort(), ["api", "db", "new"], report.host);
    assert.deepEqual(saw(report, "db").args, ["-y", "db-mcp", "--schema=public"]);
    assert.equal(saw(report, "db").env.MODE, text);
    assert.equal(saw(report, "api").headers.authorization, "Bearer stand-in");
    assert.deepEqual(saw(report, "new").args, ["old-mcp"]);
  }
});
