// Real programs read the configs that mcpconf generates for them, with no login. Another host is a line in "pins" and a test here.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { json } from "node:stream/consumers";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { pinned } from "./helpers.mjs";

const { MCPCONF, NEWER_NODE, TOOLS } = process.env;
const scratch = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "mcpconf-")));
const [project, home] = [`${scratch}/project`, `${scratch}/home`];
const read = (name) => JSON.parse(fs.readFileSync(path.resolve(project, name), "utf8"));

function write(name, text) {
  fs.mkdirSync(path.dirname(name), { recursive: true });
  fs.writeFileSync(name, text);
}

/** The least that an MCP server has to answer. */
function answer({ id, method, params }) {
  const greeting = { protocolVersion: params?.protocolVersion, capabilities: {}, serverInfo: { name: "stand-in", version: "1" } };
  return id === undefined ? "" : JSON.stringify({ jsonrpc: "2.0", id, result: method === "initialize" ? greeting : {} }) + "\n";
}

const requests = [];
const server = http.createServer(async (request, response) => {
  if (request.method !== "POST") return response.writeHead(405).end();
  if (request.url.startsWith("/model/")) {
    const chunk = { choices: [{ index: 0, delta: { role: "assistant", content: "done" }, finish_reason: "stop" }] };
    return response.writeHead(200, { "content-type": "text/event-stream" }).end(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`);
  }
  requests.push(request.headers);
  const body = answer(await json(request));
  response.writeHead(body ? 200 : 202, { "content-type": "application/json" }).end(body);
});
await once(server.listen(0, "127.0.0.1").unref(), "listening");
const origin = `http://127.0.0.1:${server.address().port}`;
after(() => fs.rmSync(scratch, { recursive: true }));

const script = `${scratch}/server.cjs`;
write(script, `require("fs").writeFileSync(${JSON.stringify(`${scratch}/started.json`)}, JSON.stringify({ args: process.argv.slice(2), env: process.env }));
require("readline").createInterface(process.stdin).on("line", (line) => process.stdout.write((${answer})(JSON.parse(line))));`);

const args = [script, 'a "quoted" é \\ word'];
write(`${project}/opencode.json`, JSON.stringify({
  mcp: {
    "orders-db": { type: "local", command: ["node", ...args], environment: { DB_TOKEN: "{env:DB_TOKEN}", MODE: "read" } },
    "api": { type: "remote", url: `${origin}/mcp`, headers: { Authorization: "Bearer {env:API_TOKEN}", "X-Team": "core" }, timeout: 45000 },
    "files": { type: "remote", url: `${origin}/files/mcp` },
    "old.feed": { type: "remote", url: `${origin}/sse`, enabled: false },
  },
  tools: { files_delete: false },
}));

const variables = { DB_TOKEN: "db-stand-in", API_TOKEN: "api-stand-in" };
const env = { PATH: process.env.PATH, HOME: home, ...variables };
fs.mkdirSync(home);

async function run(program, words, more) {
  const running = promisify(execFile)(program, words, { cwd: project, env: { ...env, ...more }, timeout: 120_000 });
  running.child.stdin.end();
  const { stdout, stderr } = await running;
  return { stdout, all: stdout + stderr };
}

/** Generates for a host, and forgets what the servers got from the one before. */
function generate(host, ...more) {
  requests.length = 0;
  fs.rmSync(`${scratch}/started.json`, { force: true });
  return run(MCPCONF, ["generate", "opencode.json", "--to", host, ...more]);
}

/** For a host that connects: the local and the remote server got what the source says. */
function assertReached() {
  const started = read(`${scratch}/started.json`);
  assert.deepEqual([started.args, started.env.DB_TOKEN, started.env.MODE], [args.slice(1), "db-stand-in", "read"]);
  assert.ok(requests.some((headers) => headers.authorization === "Bearer api-stand-in" && headers["x-team"] === "core"));
}

test("@objectstack/spec", async () => {
  await generate("objectstack", "--out", "stack.json");
  const { MCPClientConfigSchema } = createRequire(pinned("objectstack"))("@objectstack/spec/ai");
  const { servers } = MCPClientConfigSchema.parse(read("stack.json"));
  assert.deepEqual(servers.map((s) => [s.name, s.transport.type, s.status]), [["orders_db", "stdio", "active"], ["api", "http", "active"], ["old_feed", "stdio", "inactive"]]);
  assert.deepEqual(servers[0].transport.args, args);
  assert.equal(servers[1].transport.timeout, 45000);
});

test("@strands-agents/sdk", async () => {
  // An entry in the TypeScript spelling makes the file one of that SDK.
  write(`${project}/agent.json`, JSON.stringify({ mcpServers: { own: { command: "node", continueOnError: false } } }));
  await generate("strands", "--out", "agent.json");
  Object.assign(process.env, variables);
  const { resolveServerConfigs } = await import(`${pinned("strands")}/dist/src/mcp/config.node.js`);
  const resolved = await resolveServerConfigs(`${project}/agent.json`);
  assert.deepEqual(resolved.map((s) => s.applicationName), ["own", "orders-db", "api", "files"]);
  const [, db, api, files] = resolved;
  assert.deepEqual([db.transport._serverParams.args, db.transport._serverParams.env.DB_TOKEN], [args, "db-stand-in"]);
  assert.deepEqual(api.headers, { Authorization: "Bearer api-stand-in", "X-Team": "core" });
  assert.deepEqual(["delete", "delete_all"].map((tool) => files.toolFilters.rejected[0].test(tool)), [true, false]);
});

test("Gemini CLI", async () => {
  await generate("gemini-cli");
  const { all } = await run(pinned("gemini-cli"), ["mcp", "list"], { GEMINI_CLI_TRUST_WORKSPACE: "true" });
  assert.doesNotMatch(all, /Invalid configuration|old\.feed/);
  for (const name of ["orders-db", "api", "files"]) assert.match(all, new RegExp(`${name}: .* Connected`));
  assertReached();
});

test("Codex", async () => {
  await generate("codex", "--user");
  await run(pinned("codex"), ["app-server", "--strict-config"]);
  const listed = JSON.parse((await run(pinned("codex"), ["mcp", "list", "--json"])).stdout);
  const servers = Object.fromEntries(listed.map((s) => [s.name, s]));
  const { transport } = servers["orders-db"];
  assert.deepEqual([transport.args, transport.env, transport.env_vars], [args, { MODE: "read" }, ["DB_TOKEN"]]);
  assert.deepEqual([servers.api.transport.bearer_token_env_var, servers.api.tool_timeout_sec], ["API_TOKEN", 45]);
  assert.deepEqual([servers.files.enabled, servers["old.feed"].enabled], [true, false]);
});

test("Copilot CLI", async () => {
  await generate("copilot-cli");
  write(`${home}/.copilot/config.json`, JSON.stringify({ trustedFolders: [project] }));
  const { stdout, all } = await run(pinned("copilot-cli"), ["mcp", "list", "--json"], { XDG_CACHE_HOME: `${TOOLS}/copilot-cache`, COPILOT_OFFLINE: "true" });
  assert.doesNotMatch(all, /Skipping|[Ww]arning/);
  const servers = JSON.parse(stdout).mcpServers;
  assert.deepEqual([servers["orders-db"].args, servers["orders-db"].env.DB_TOKEN], [args, "${DB_TOKEN}"]);
  assert.deepEqual([servers.api.timeout, servers.files.excludeTools, servers["old.feed"].disabled], [45000, ["delete"], true]);
});

const newerNode = { PATH: `${NEWER_NODE}:${env.PATH}` };

test("Qwen Code", async () => {
  await generate("qwen-code");
  await run(pinned("qwen-code"), ["mcp", "approve", "--all"], newerNode);
  await run(pinned("qwen-code"), ["mcp", "list"], newerNode);
  assertReached();
});

test("Kilo Code", async () => {
  // Kilo Code also reads opencode.json, and rejects this one for its variables.
  const elsewhere = { KILO_DISABLE_PROJECT_CONFIG: "1" };
  await generate("kilo");
  const { all } = await run(pinned("kilo"), ["config", "check"]).catch((failure) => ({ all: failure.stdout + failure.stderr }));
  assert.match(all, /opencode\.json/);
  assert.doesNotMatch(all, /kilo\.json/);
  await run(pinned("kilo"), ["mcp", "list"]);
  assert.equal(read(`${scratch}/started.json`).env.DB_TOKEN, "db-stand-in");

  // Only the user's file can have a variable in a header.
  await generate("kilo", "--user");
  await run(pinned("kilo"), ["mcp", "list"], elsewhere);
  assertReached();
});

test("Kimi Code", async () => {
  await generate("kimi-code", "--user");
  const model = { KIMI_MODEL_PROVIDER_TYPE: "openai", KIMI_MODEL_NAME: "m", KIMI_MODEL_API_KEY: "x", KIMI_MODEL_BASE_URL: `${origin}/model/v1` };
  await run(pinned("kimi-code"), ["-p", "hi"], { ...newerNode, ...model });
  assertReached();
});

test("Droid", async () => {
  await generate("droid");
  const { all } = await run(pinned("droid"), ["mcp", "list"]);
  assert.match(all, /old.feed .* disabled/);
  assertReached();
});
