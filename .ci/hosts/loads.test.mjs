// "mcpconf list" names the servers that the real host starts, in each set-up of testdata/loads.
// Every fourth set-up runs; LOADS=all runs all, and LOADS=TEXT those whose name holds the text. UPDATE=1 writes down the host's answers.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import { folder, here, pinned } from "./helpers.mjs";

const { LOADS, MCPCONF, TOOLS, UPDATE } = process.env;
const setups = path.resolve(here, "../../testdata/loads");

// A server is known by its tag: the first argument of the program "rec", or the first element of its path at this address.
const origin = "http://127.0.0.1:3001";
const dialled = [];
const server = http.createServer((request, response) => {
  dialled.push(request.url.split(/[/?]/)[1]);
  response.writeHead(400, { "content-type": "application/json" }).end('{"error": {"message": "no model here"}}');
});
await once(server.listen(3001, "127.0.0.1").unref(), "listening");
const tagOf = (target) => target.match(/^(?:\S*rec |http:\/\/[^/]+\/)([\w-]+)/)?.[1] ?? target;

// The listings of Gemini CLI and Copilot CLI differ from what they start, so those two get a prompt, which the model refuses.
const hosts = {
  "claude-code": { words: ["mcp", "list"], env: { CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" } },
  "codex": {
    words: ["mcp", "list", "--json"],
    listed: (stdout) => JSON.parse(stdout || "[]").filter((s) => s.enabled).map(({ transport }) => transport.args?.[0] ?? tagOf(transport.url)),
  },
  "gemini-cli": {
    words: ["-m", "gemini-2.5-flash", "-p", "hi"],
    env: { GEMINI_API_KEY: "none", GOOGLE_GEMINI_BASE_URL: `${origin}/model`, GEMINI_CLI_NO_RELAUNCH: "1", GEMINI_DEFAULT_AUTH_TYPE: "gemini-api-key" },
  },
  "copilot-cli": {
    words: ["-p", "hi"],
    env: { COPILOT_OFFLINE: "true", COPILOT_PROVIDER_BASE_URL: `${origin}/model`, COPILOT_MODEL: "m", XDG_CACHE_HOME: `${TOOLS}/copilot-cache` },
  },
};

function write(name, content, mode) {
  fs.mkdirSync(path.dirname(name), { recursive: true });
  fs.writeFileSync(name, content, { mode });
}

/** Writes the files of an archive, and returns the tags under "@started". */
function unpack(archive, root) {
  const [, ...parts] = archive.replaceAll("<root>", root).split(/^-- (.*) --\n/m);
  const sections = Object.fromEntries(parts.flatMap((part, i) => (i % 2 ? [] : [[part, parts[i + 1]]])));
  for (const [name, content] of Object.entries(sections)) write(`${root}/${name}`, content);
  for (const name of ["passwd", "group", "hosts", "ssl/certs/ca-certificates.crt"]) write(`${root}/etc/${name}`, fs.readFileSync(`/etc/${name}`));
  write(`${root}/home/project/.git/HEAD`, "ref: refs/heads/main\n");
  for (const name of ["objects", "refs"]) fs.mkdirSync(`${root}/home/project/.git/${name}`);
  write(`${root}/bin/rec`, `#!/bin/sh\necho "$1" >>${root}/started\n`, 0o755);
  write(`${root}/started`, "");
  return sections["@started"].split("\n").filter(Boolean);
}

/** Runs a program in the project. The set-up's etc is /etc for that program alone. */
async function run(root, words, env) {
  const child = spawn("unshare", ["--mount", "sh", "-c", 'mount --bind "$0" /etc && exec "$@"', `${root}/etc`, ...words], {
    cwd: `${root}/home/project`, env: { PATH: `${root}/bin:${process.env.PATH}`, HOME: `${root}/home`, ...env },
    stdio: ["ignore", "pipe", "pipe"], timeout: 120_000,
  });
  const [stdout, stderr] = await Promise.all([text(child.stdout), text(child.stderr)]);
  return { stdout, stderr };
}

const distinct = (tags) => [...new Set(tags)].filter((tag) => !["", "model", ".well-known"].includes(tag)).sort();

const isChosen = (name, i) => (LOADS ? LOADS === "all" || name.includes(LOADS) : i % 4 === 0);
for (const name of fs.readdirSync(setups).sort().filter(isChosen)) {
  test(name, async (t) => {
    const id = name.split("_")[0];
    const { words, env, listed } = hosts[id];
    const root = folder(t);
    const archive = fs.readFileSync(`${setups}/${name}`, "utf8");
    const recorded = unpack(archive, root);
    const ours = JSON.parse((await run(root, [MCPCONF, "list", "--host", id, "--format", "json"])).stdout).hosts[0].servers;

    dialled.length = 0;
    const { stdout, stderr } = await run(root, [pinned(id), ...words], env);
    const started = distinct(listed?.(stdout) ?? [...fs.readFileSync(`${root}/started`, "utf8").split("\n"), ...dialled]);
    const said = `${id} starts [${started}], and said:\n${stdout}${stderr}`;
    if (UPDATE) fs.writeFileSync(`${setups}/${name}`, archive.replace(/(?<=-- @started --\n)[^]*/, started.map((tag) => `${tag}\n`).join("")));
    else assert.deepEqual(recorded, started, said);
    const active = distinct(ours.filter((s) => s.state === "active").map((s) => tagOf(s.target)));
    assert.deepEqual(active, started, `mcpconf lists [${active}]; ${said}`);
  });
}
