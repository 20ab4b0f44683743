// Probes the reference server over each transport.
import assert from 'node:assert/strict';
import test from 'node:test';
import { fileURLToPath } from 'node:url';
import { folder, listen, pinned, probe } from '../helpers.mjs';

const command = pinned('server-everything');
const NODE_OPTIONS = `--require ${JSON.stringify(fileURLToPath(new URL('loopback.cjs', import.meta.url)))}`;

test('each transport lists the same, and the wrong one is named', async t => {
  const http = `http://127.0.0.1:${await listen(t, command, ['streamableHttp'], { NODE_OPTIONS })}/mcp`;
  const sse = `http://127.0.0.1:${await listen(t, command, ['sse'], { NODE_OPTIONS })}/sse`;
  const project = folder(t, {
    '.mcp.json': { mcpServers: { stdio: { command, args: ['stdio'] }, http: { type: 'http', url: http }, sse: { type: 'sse', url: sse } } },
    'swapped/.mcp.json': { mcpServers: { http: { type: 'sse', url: http }, sse: { type: 'http', url: sse } } },
    'agent.json': { mcpServers: { sse: { url: sse, prefix: 'ev' } } },
  });

  const { status, servers } = probe(t, project, '.mcp.json');
  for (const name of ['stdio', 'http', 'sse']) {
    const server = servers[name];
    assert.equal(server.status, 'ok', server.message);
    const { contextTokens, ...echo } = server.tools.find(tool => tool.name === 'echo');
    assert.deepEqual(echo, { name: 'echo', exposedAs: `mcp__${name}__echo`, allowed: true });
    // The tokenizer o200k_base counts 1,084 tokens in the definitions of this version.
    assert.ok(contextTokens > 0 && Math.abs(server.contextTokens / 1084 - 1) < 0.1, `${server.contextTokens} tokens`);
    assert.deepEqual(server.tools.map(tool => tool.name), servers.stdio.tools.map(tool => tool.name));
    assert.ok(server.startupMs > 0 && server.prompts.length > 0 && server.resources.length > 0);
  }
  assert.equal(status, 0);

  // Claude Code falls back from streamable HTTP to SSE, but not the other way. Strands does neither.
  const verdicts = file => Object.values(probe(t, project, file).servers).map(server => [server.status, server.workingTransport]);
  assert.deepEqual(verdicts('swapped/.mcp.json'), [['failed', 'http'], ['ok', 'sse']]);
  assert.deepEqual(verdicts('agent.json'), [['failed', 'sse']]);
});

test('a Strands prefix and filters give the names that the agent sees', t => {
  const tool_filters = { allowed: ['echo$', 'get-(sum|env)', 'no-such-tool'], rejected: ['get-env'] };
  const project = folder(t, { 'agent.json': { mcpServers: { demo: { command, args: ['stdio'], prefix: 'ev', tool_filters } } } });
  const { demo } = probe(t, project, 'agent.json').servers;
  assert.equal(demo.status, 'ok', demo.message);
  assert.deepEqual(demo.tools.filter(tool => tool.allowed).map(tool => tool.exposedAs).sort(), ['ev_echo', 'ev_get-sum']);
  assert.equal(demo.tools.find(tool => tool.name === 'get-env').allowed, false);
  assert.match(demo.notes.join('\n'), /no-such-tool/);
});
