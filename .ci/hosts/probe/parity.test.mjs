// A recording server plays every server, once for the real host and once for probe.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import test from 'node:test';
import { askHost, folder, here, listen, probe } from '../helpers.mjs';

const variables = { REGION: 'eu west', API_TOKEN: 'parity-token' };

const hosts = {
  'claude-code': ['.mcp.json', origin => ({
    mcpServers: {
      local: {
        command: 'recording-server',
        args: ['--region=${REGION}', '${UNSET:-fallback}', '${UNSET}', '$REGION', '${env:REGION}'],
        env: { T_SET: 'a ${API_TOKEN} b', T_DEFAULT: '${UNSET:-d}', T_UNSET: '${UNSET}', T_FOREIGN: '{env:REGION}' },
      },
      http: { type: 'http', url: `${origin}/mcp?v=\${UNSET:-1}`, headers: { Authorization: 'Bearer ${API_TOKEN}', 'X-Region': '${REGION}' } },
      sse: { type: 'sse', url: `${origin}/a/sse`, headers: { 'X-Region': '${UNSET:-none}' } },
    },
  })],
  opencode: ['opencode.json', origin => ({
    mcp: {
      local: {
        type: 'local',
        command: ['recording-server', '--region={env:REGION}', 'x{env:UNSET}', '${REGION}'],
        environment: { T_SET: 'a {env:API_TOKEN} b', T_UNSET: '{env:UNSET}', T_FOREIGN: '${env:REGION}' },
      },
      http: { type: 'remote', url: `${origin}/mcp?v={env:API_TOKEN}`, headers: { Authorization: 'Bearer {env:API_TOKEN}', 'X-Region': '{env:REGION}' } },
      sse: { type: 'remote', url: `${origin}/a/sse`, headers: { 'X-Region': 'x{env:UNSET}' } },
    },
  })],
};

/** Keeps the part of a record that the config decides. */
function configured(record, project) {
  const only = (object, names) => Object.fromEntries(Object.entries(object).filter(([name]) => names.test(name)));
  const kept = record.transport === 'stdio'
    ? { args: record.args, cwd: record.cwd, env: only(record.env, /^(T_|CLAUDE_PROJECT_DIR$)/) }
    : { transport: record.transport, url: record.url, headers: only(record.headers, /^(authorization|x-region)$/) };
  return JSON.parse(JSON.stringify(kept).replaceAll(project, '<project>'));
}

for (const [host, [file, config]] of Object.entries(hosts)) {
  test(`probe passes what ${host} passes`, async t => {
    const RECORD_FILE = path.join(folder(t), 'records.jsonl');
    const port = await listen(t, path.join(here, 'recording-server'), ['--listen', '0'], { RECORD_FILE });
    const project = folder(t, { [file]: config(`http://127.0.0.1:${port}`) });

    const pairs = Object.entries(variables).map(pair => pair.join('='));
    const real = askHost(host, project, pairs).servers;
    const ours = probe(t, project, file, { ...variables, RECORD_FILE, PATH: `${here}:${process.env.PATH}` }).servers;
    const records = fs.readFileSync(RECORD_FILE, 'utf8').trim().split('\n').map(line => JSON.parse(line));

    for (const [name, opens] of Object.entries({
      local: record => record.transport === 'stdio',
      http: record => record.transport === 'http' && record.url.includes('/mcp'),
      sse: record => record.transport === 'sse',
    })) {
      assert.equal(real[name].status, 'connected');
      assert.equal(ours[name].status, 'ok', ours[name].message);
      assert.deepEqual(configured(records.find(opens), project), configured(real[name].saw, project));
    }
  });
}
