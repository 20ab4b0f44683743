// Commands that could stop a host, or cost it a server, by a clash with another of its files. The real host still starts its servers.
import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { askHost, folder, pinned } from './helpers.mjs';

const tracker = 'http://tracker.example.com/mcp';
const local = name => ({ command: 'npx', args: [`${name}-mcp`] });

/** Makes a project from JSON values and TOML texts by path. Its home folder is ".home", where the oracle looks for it. */
function project(t, files) {
  const root = folder(t, files);
  fs.mkdirSync(`${root}/.git`);
  fs.writeFileSync(`${root}/.git/HEAD`, 'ref: refs/heads/main\n');
  fs.mkdirSync(`${root}/.home`, { recursive: true });
  for (const [name, text] of Object.entries(files).filter(([name]) => name.endsWith('.toml'))) {
    const trust = name.startsWith('.home') ? `\n[projects."${root}"]\ntrust_level = "trusted"\n` : '';
    fs.writeFileSync(path.join(root, name), text + trust);
  }
  return root;
}

const inProject = (root, more) => ({ cwd: root, env: { PATH: process.env.PATH, HOME: `${root}/.home`, ...more }, encoding: 'utf8', timeout: 120_000 });

function mcpconf(t, root, ...words) {
  const { status, stdout, stderr } = spawnSync(process.env.MCPCONF, words, inProject(root, { XDG_STATE_HOME: folder(t) }));
  assert.equal(status, 0, stdout + stderr);
}

/** Returns Codex's servers by name. It throws if Codex does not start. */
function codex(root) {
  const listed = JSON.parse(execFileSync(pinned('codex'), ['mcp', 'list', '--json'], { ...inProject(root), stdio: 'pipe' }));
  return Object.fromEntries(listed.map(server => [server.name, server]));
}

/** Returns what each connected server of a host was started with, or dialled at. */
function connected(host, root) {
  const { accepted, servers } = askHost(host, root, []);
  assert.ok(accepted, `${host} rejects a file`);
  const running = Object.entries(servers).filter(([, server]) => server.status === 'connected');
  return Object.fromEntries(running.map(([name, { saw }]) => [name, saw.url?.split('?')[0] ?? saw.args[0]]));
}

test("Codex starts after generate, though the user's server of that name is local", t => {
  const root = project(t, {
    '.mcp.json': { mcpServers: { tracker: { type: 'http', url: tracker }, docs: local('docs') } },
    '.home/.codex/config.toml': '[mcp_servers.tracker]\ncommand = "tracker-mcp"\n',
  });
  mcpconf(t, root, 'generate', '.mcp.json', '--to', 'codex');
  const servers = codex(root);
  assert.deepEqual([servers.tracker.transport.command, servers.docs.transport.command], ['tracker-mcp', 'npx']);

  // The entry that was skipped does stop it.
  fs.appendFileSync(`${root}/.codex/config.toml`, `\n[mcp_servers.tracker]\nurl = "${tracker}"\n`);
  assert.throws(() => codex(root));
});

for (const words of [['rename', 'db', 'orders'], ['remove', 'db']]) {
  test(`Codex starts after ${words[0]}, and the project's entry still adjusts the user's server`, t => {
    const root = project(t, {
      '.mcp.json': { mcpServers: { db: local('db') } },
      '.codex/config.toml': '[mcp_servers.db]\ndisabled_tools = ["drop_table"]\ntool_timeout_sec = 7\n',
      '.home/.codex/config.toml': '[mcp_servers.db]\ncommand = "db-mcp"\n',
    });
    mcpconf(t, root, ...words);
    const servers = codex(root);
    assert.deepEqual([Object.keys(servers), servers.db.tool_timeout_sec], [['db'], 7]);
  });
}

test("Copilot CLI keeps its servers after generate from its own file, and Claude Code and OpenCode start", t => {
  const root = project(t, {
    '.github/mcp.json': { mcpServers: { db: { type: 'local', ...local('db'), tools: ['query'] }, docs: { type: 'local', ...local('docs'), tools: ['*'] } } },
  });
  mcpconf(t, root, 'generate', '.github/mcp.json');
  assert.ok(askHost('claude-code', root, []).accepted);
  assert.equal(connected('opencode', root).docs, 'docs-mcp');

  fs.mkdirSync(`${root}/.home/.copilot`);
  fs.writeFileSync(`${root}/.home/.copilot/config.json`, JSON.stringify({ trustedFolders: [root] }));
  const offline = { XDG_CACHE_HOME: `${process.env.TOOLS}/copilot-cache`, COPILOT_OFFLINE: 'true' };
  const { mcpServers } = JSON.parse(execFileSync(pinned('copilot-cli'), ['mcp', 'list', '--json'], inProject(root, offline)));
  assert.deepEqual([mcpServers.db.tools, mcpServers.docs.args], [['query'], ['docs-mcp']]);
});

test('OpenCode keeps the different server of a removed name, and Claude Code its others', t => {
  const root = project(t, {
    '.mcp.json': { mcpServers: { db: local('db'), docs: local('docs') } },
    'opencode.json': { mcp: { db: { type: 'remote', url: tracker } } },
    '.mcpconf.json': { sync: { from: '.mcp.json', to: ['opencode'], except: { opencode: ['db'] } } },
  });
  mcpconf(t, root, 'remove', 'db');
  assert.deepEqual(connected('claude-code', root), { docs: 'docs-mcp' });
  assert.deepEqual(connected('opencode-2', root), { db: tracker });
});

test("OpenCode starts after rename, and the project's entry still switches the user's server off", t => {
  const root = project(t, {
    '.mcp.json': { mcpServers: { db: local('db') } },
    'opencode.json': { mcp: { db: { enabled: false } } },
    '.home/.config/opencode/opencode.json': { mcp: { db: { type: 'local', command: ['npx', 'mine-mcp'] }, notes: { type: 'local', command: ['npx', 'notes-mcp'] } } },
  });
  mcpconf(t, root, 'rename', 'db', 'orders');
  assert.deepEqual(connected('opencode', root), { notes: 'notes-mcp' });
  assert.deepEqual(connected('claude-code', root), { orders: 'db-mcp' });
});
