// The real hosts and probe each judge the servers of servers.mjs.
import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import test from 'node:test';
import { stripVTControlCharacters } from 'node:util';
import { folder, listen, pinned, probe } from '../helpers.mjs';
import { behaviours, program, refusals } from './servers.mjs';

const { PATH } = process.env;
const SERVER_SDK = pinned('server-sdk');
// The transport seldom matters, and a process for each server is slow.
const overStdio = ['plain', 'sdk', 'version-2024-10-07', 'no-server-info', 'no-input-schema-alone', 'empty-input-schema', 'null-description'];
// A host that opens with "initialize" waits for these until its time is up.
const refusingOverStdio = ['discover-refuses-in-text', 'discover-refuses-with-null-id'];

/** Returns every server as an entry. local and remote spell one for a host, and noLogin is what keeps it from logging in. */
async function entries(t, { local, remote, noLogin }, alsoOverStdio = []) {
  const origin = `http://127.0.0.1:${await listen(t, process.execPath, [program, '--listen'], { SERVER_SDK })}`;
  const withToken = { headers: { Authorization: 'Bearer EXAMPLE' } };
  return Object.fromEntries([
    ...[...overStdio, ...alsoOverStdio].map(name => [`stdio-${name}`, local(process.execPath, [program, name])]),
    ...['sdk', ...Object.keys(behaviours), ...Object.keys(refusals)].map(name => [name, remote(`${origin}/${name}`)]),
    ...Object.keys(refusals).map(name => [`${name}-token`, { ...remote(`${origin}/${name}`), ...withToken }]),
    ...Object.keys(noLogin ? refusals : {}).map(name => [`${name}-no-login`, { ...remote(`${origin}/${name}`), ...noLogin }]),
  ]);
}

function run(host, args, cwd, env) {
  const options = { cwd, env: { PATH, SERVER_SDK, ...env }, encoding: 'utf8', stdio: ['ignore', 'pipe', 'inherit'], timeout: 180_000 };
  const { stdout, error } = spawnSync(host, args, options);
  assert.ifError(error);
  return stripVTControlCharacters(stdout);
}

const mapValues = (object, change) => Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

test('probe judges each server, and keeps each tool, as Claude Code does', async t => {
  const mcpServers = await entries(t, { local: (command, args) => ({ command, args }), remote: url => ({ type: 'http', url }) }, refusingOverStdio);
  const project = folder(t, { '.mcp.json': { mcpServers } });
  const HOME = folder(t, {
    '.claude/settings.json': { enableAllProjectMcpServers: true },
    '.claude.json': { projects: { [project]: { hasTrustDialogAccepted: true } } },
  });
  const waitsForServers = { MCP_CONNECTION_NONBLOCKING: '0', MCP_CONNECT_TIMEOUT_MS: '60000' };
  const claude = (...args) => run(pinned('claude-code'), args, project, { HOME, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1', ...waitsForServers });
  const ours = probe(t, project, '.mcp.json', { SERVER_SDK }).servers;

  // "Connected · tools fetch failed" counts as failed.
  const statuses = { Connected: 'ok', 'Needs authentication': 'needs-auth' };
  const rows = [...claude('mcp', 'list').matchAll(/^([\w-]+): .*? - [^\w\s] (.*)$/gm)];
  assert.deepEqual(mapValues(ours, server => server.status), Object.fromEntries(rows.map(([, name, verdict]) => [name, statuses[verdict] ?? 'failed'])));

  // Without a login it still says which tools it would give to the model.
  const events = claude('-p', 'hello', '--output-format', 'stream-json', '--verbose').trim().split('\n').map(line => JSON.parse(line));
  const tools = events.find(event => event.subtype === 'init').tools.filter(name => /^mcp__(?!status-)/.test(name)); // less its own login tools
  assert.deepEqual(Object.values(ours).flatMap(server => server.tools.map(tool => tool.exposedAs)).sort(), tools.sort());
});

test('probe judges each server as OpenCode does', async t => {
  const mcp = await entries(t, {
    local: (command, args) => ({ type: 'local', command: [command, ...args] }),
    remote: url => ({ type: 'remote', url }),
    noLogin: { oauth: false },
  });
  const project = folder(t, { 'opencode.json': { mcp } });
  const ours = probe(t, project, 'opencode.json', { SERVER_SDK }).servers;

  const statuses = { connected: 'ok', failed: 'failed', needs: 'needs-auth' };
  const listing = run(pinned('opencode'), ['mcp', 'list'], project, { HOME: folder(t), OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_AUTOUPDATE: '1' });
  const rows = [...listing.matchAll(/^● +\S ([\w-]+) (\w+)/gm)];
  assert.deepEqual(mapValues(ours, server => server.status), Object.fromEntries(rows.map(([, name, verdict]) => [name, statuses[verdict]])));
});
