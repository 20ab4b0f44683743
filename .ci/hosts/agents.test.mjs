// The lines in the docs for Claude Code and OpenCode, tried in the real programs.
import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import test from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { folder, pinned } from './helpers.mjs';

const { MCPCONF, PATH } = process.env;
const docs = fs.readFileSync('docs/guides/editors.md', 'utf8');
const blockUnder = heading => docs.split(`\n## ${heading}\n`)[1].match(/```\w+\n([^]*?)```/)[1];
const broken = { mcpServers: { docs: { url: 'https://mcp.example.com/mcp' } } };

/** Returns a function that runs a shell line, with a scratch HOME and the three programs on the PATH. */
function shell(t, env) {
  const HOME = folder(t);
  for (const [name, program] of Object.entries({ mcpconf: MCPCONF, claude: pinned('claude-code'), opencode: pinned('opencode') })) fs.symlinkSync(program, `${HOME}/${name}`);
  return async (line, cwd) => {
    const running = promisify(execFile)('sh', ['-ec', line], { cwd, env: { HOME, PATH: `${HOME}:${PATH}`, ...env }, timeout: 180_000 });
    running.child.stdin.end();
    return (await running).stdout;
  };
}

test('OpenCode shows the diagnostics', async t => {
  const project = folder(t, { 'opencode.json': JSON.parse(blockUnder('OpenCode')), '.mcp.json': broken });
  const found = JSON.parse(await shell(t)('opencode debug lsp diagnostics .mcp.json', project));
  assert.deepEqual(found[`${project}/.mcp.json`].filter(d => d.severity === 1).map(d => [d.source, d.code]), [['mcpconf', 'missing-transport']]);
});

test('Claude Code tells the model of a mistake that it has written', async t => {
  const project = folder(t);
  const file_path = `${project}/.cursor/mcp.json`;
  const mistake = 'did you mean \\"command\\"';
  let turns = 0;
  let told = false;

  // A stand-in for the model: it writes the file, and then reads it until it is told of the mistake.
  const model = http.createServer(async (request, response) => {
    const body = await text(request);
    if (!body.includes('"name":"Write"')) return response.writeHead(404).end();
    told ||= body.includes(mistake);
    const content = JSON.stringify({ mcpServers: { notes: { comand: 'npx' } } });
    const [name, input] = turns++ === 0 ? ['Write', { file_path, content }] : ['Read', { file_path }];
    const done = told || turns > 60;
    if (turns > 1 && !done) await sleep(500);
    const send = (type, fields) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    send('message_start', { message: { id: `m${turns}`, role: 'assistant', content: [], usage: { input_tokens: 1, output_tokens: 1 } } });
    send('content_block_start', { index: 0, content_block: done ? { type: 'text', text: '' } : { type: 'tool_use', id: `t${turns}`, name, input: {} } });
    send('content_block_delta', { index: 0, delta: done ? { type: 'text_delta', text: 'Done.' } : { type: 'input_json_delta', partial_json: JSON.stringify(input) } });
    send('content_block_stop', { index: 0 });
    send('message_delta', { delta: { stop_reason: done ? 'end_turn' : 'tool_use' }, usage: { output_tokens: 1 } });
    send('message_stop');
    response.end();
  });
  await once(model.listen(0, '127.0.0.1').unref(), 'listening');

  const run = shell(t, {
    ANTHROPIC_BASE_URL: `http://127.0.0.1:${model.address().port}`,
    ANTHROPIC_API_KEY: 'EXAMPLE',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  });
  await run(blockUnder('Claude Code'));
  await run('claude -p "Add a server" --permission-mode acceptEdits', project);
  assert.ok(told, `the model heard nothing in ${turns} turns`);
});
