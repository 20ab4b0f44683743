// Run by .ci/release, with the packed package in the folder PACKED. It is used away from the checkout, with no Go on the PATH.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import os from 'node:os';
import { text } from 'node:stream/consumers';
import { after, test } from 'node:test';
import { setTimeout as sleep } from 'node:timers/promises';

const scratch = fs.mkdtempSync(`${os.tmpdir()}/mcpconf-npm-`);
after(() => fs.rmSync(scratch, { recursive: true }));
const folder = () => fs.mkdtempSync(`${scratch}/`);

const [tarball] = fs.readdirSync(process.env.PACKED);
const packed = `${process.env.PACKED}/${tarball}`;
const manifest = JSON.parse(execFileSync('tar', ['-xzOf', packed, 'package/package.json']));

// A registry on loopback that has no package, and keeps the names that it is asked for.
const asked = [];
const registry = http.createServer((request, response) => {
  asked.push(request.url);
  response.writeHead(404).end('{}');
});
await once(registry.listen(0, '127.0.0.1').unref(), 'listening');
const origin = `http://127.0.0.1:${registry.address().port}`;

const PATH = folder();
for (const name of ['node', 'npm', 'npx', 'sh']) {
  fs.symlinkSync(execFileSync('sh', ['-c', `command -v ${name}`], { encoding: 'utf8' }).trim(), `${PATH}/${name}`);
}

/** Starts a program in a folder that is also its home, in a process group of its own. */
function start(cwd, program, ...args) {
  const env = { PATH, HOME: cwd, npm_config_registry: origin, npm_config_audit: 'false', npm_config_update_notifier: 'false' };
  return spawn(program, args, { cwd, env, detached: true });
}

async function run(cwd, program, ...args) {
  const child = start(cwd, program, ...args);
  child.stdin.end();
  const [stdout, stderr, [status]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')]);
  return { status, output: stdout + stderr };
}

async function expect(status, pattern, ...command) {
  const result = await run(...command);
  assert.equal(result.status, status, result.output);
  assert.match(result.output, pattern);
}

// As the install guide says: the package is kept in the project, beside the lock file.
const project = folder();
fs.writeFileSync(`${project}/package.json`, '{}');
fs.copyFileSync(packed, `${project}/${tarball}`);
await expect(0, /added 1 package/, project, 'npm', 'install', '--save-dev', `./${tarball}`);
const installed = `${project}/node_modules/.bin/mcpconf`;
const faulty = '{"mcpServers": {"notes": {"comand": "notes-mcp", "env": {"DIR": "${NOTES_DIR}"}}}}';

/** Starts the language server, and returns it with a way to talk to it. */
async function languageServer(...command) {
  const child = start(project, ...command, 'lsp');
  let output = '';
  child.stdout.on('data', (chunk) => (output += chunk));
  async function send(message, awaited = '') {
    const body = JSON.stringify({ jsonrpc: '2.0', ...message });
    child.stdin.write(`Content-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
    while (!output.includes(awaited)) await once(child.stdout, 'data');
  }
  await send({ id: 1, method: 'initialize', params: { processId: null, rootUri: null, capabilities: {} } }, '"capabilities"');
  return { child, send };
}

/** Returns the living processes of a group, each with its command line. */
function members(group) {
  return fs.readdirSync('/proc').flatMap((id) => {
    try {
      const [, state, inGroup] = fs.readFileSync(`/proc/${id}/stat`, 'utf8').match(/.*\) (.) \d+ (\d+)/);
      return Number(inGroup) === group && state !== 'Z' ? [{ id: Number(id), line: fs.readFileSync(`/proc/${id}/cmdline`, 'utf8') }] : [];
    } catch {
      return [];
    }
  });
}

/** Starts a command that waits for its input, and returns once the program itself runs. */
async function waiting(t, ...command) {
  // The input stays open when the first process ends, so that only a signal can end the program.
  const pipe = `${folder()}/pipe`;
  execFileSync('mkfifo', [pipe]);
  const held = fs.openSync(pipe, 'r+');
  t.after(() => fs.closeSync(held));
  const child = start(project, 'sh', '-c', 'exec "$@" <"$0"', pipe, ...command, 'check', '--stdin-path', '.mcp.json');
  const ended = once(child, 'exit');
  const program = () => members(child.pid).find(({ line }) => line.split('\0')[0].endsWith(`${process.platform}-${process.arch}/mcpconf`));
  while (!program()) assert.equal(await Promise.race([ended, sleep(20)]), undefined, 'it ended by itself');
  return { child, ended, program: program().id };
}

/** Returns a folder with what a team commits, and with no cache of npm's. */
function clone() {
  const cwd = folder();
  for (const name of ['package.json', 'package-lock.json', tarball]) fs.copyFileSync(`${project}/${name}`, `${cwd}/${name}`);
  return cwd;
}

const version = new RegExp(manifest.version);

test('the package has no script', () => assert.equal(manifest.scripts, undefined));

test('a teammate installs from the lock file, offline, and nothing is asked of a registry', async () => {
  const cwd = clone();
  await expect(0, /added 1 package/, cwd, 'npm', 'ci', '--offline');
  await expect(0, version, cwd, 'npx', 'mcpconf', 'version');
  await expect(0, /added 1 package/, clone(), 'npm', 'ci');
  assert.deepEqual(asked, []);
});

for (const [platform, arch] of [['darwin', 'arm64'], ['win32', 'x64']]) {
  test(`the same lock file installs on ${platform}-${arch}`, async () => {
    const cwd = clone();
    await expect(0, /added 1 package/, cwd, 'npm', 'ci', '--offline', `--os=${platform}`, `--cpu=${arch}`);
    const programs = (folder) => fs.readdirSync(`${folder}/node_modules/mcpconf/programs`, { recursive: true });
    assert.deepEqual(programs(cwd), programs(project));
  });
}

test('it holds a program for each platform that was built', () => {
  const programs = `${project}/node_modules/mcpconf/programs`;
  const platforms = fs.readdirSync(programs);
  assert.equal(platforms.length, Number(process.env.PLATFORMS));
  for (const platform of platforms) {
    fs.accessSync(`${programs}/${platform}/mcpconf${platform.startsWith('win32') ? '.exe' : ''}`, fs.constants.X_OK);
  }
});

test('it runs from a global install', async () => {
  const home = folder();
  await expect(0, /added/, home, 'npm', 'install', '--global', '--prefix', home, '--offline', packed);
  await expect(0, version, home, `${home}/bin/mcpconf`, 'version');
});

test('npx checks and generates, with each exit status', async () => {
  const cwd = `${project}/my project`;
  fs.mkdirSync(cwd);
  fs.writeFileSync(`${cwd}/.mcp.json`, faulty);
  await expect(1, /did you mean "command"/, project, 'npx', 'mcpconf', 'check', 'my project');
  await expect(2, /unknown flag/, project, 'npx', 'mcpconf', 'check', '--no-such-flag');
  fs.writeFileSync(`${cwd}/.mcp.json`, faulty.replace('comand', 'command'));
  await expect(0, /opencode\.json/, project, 'npx', 'mcpconf', 'generate', 'my project/.mcp.json');
  assert.match(fs.readFileSync(`${cwd}/.cursor/mcp.json`, 'utf8'), /\$\{env:NOTES_DIR\}/);
});

test('npx serves the protocol', async () => {
  const { child, send } = await languageServer('npx', 'mcpconf');
  const textDocument = { uri: `file://${project}/.mcp.json`, languageId: 'json', version: 1, text: faulty };
  await send({ method: 'textDocument/didOpen', params: { textDocument } }, 'did you mean');
  await send({ id: 'last', method: 'shutdown' }, '"last"');
  await send({ method: 'exit' });
  assert.deepEqual(await once(child, 'exit'), [0, null]);
});

for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  test(`${signal} to the launcher ends the program, and then the launcher`, async (t) => {
    const { child, ended } = await waiting(t, installed);
    child.kill(signal);
    assert.deepEqual(await ended, [null, signal]);
    assert.deepEqual(members(child.pid), []);
  });
}

// A terminal sends Ctrl-C to the whole group. An editor or a supervisor sends SIGTERM to the process that it started.
for (const [signal, toGroup] of [['SIGINT', true], ['SIGTERM', false]]) {
  test(`${signal} ends npx, and leaves nothing running`, { timeout: 60_000 }, async (t) => {
    const { child, ended } = await waiting(t, 'npx', 'mcpconf');
    process.kill(toGroup ? -child.pid : child.pid, signal);
    assert.deepEqual(await ended, [null, signal]);
    while (members(child.pid).length > 0) await sleep(20, undefined, { signal: t.signal });
  });
}

test('the launcher dies of the signal that ends the program', async (t) => {
  const { ended, program } = await waiting(t, installed);
  process.kill(program, 'SIGKILL');
  assert.deepEqual(await ended, [null, 'SIGKILL']);
});

test('a platform with no build is named', async () => {
  const elsewhere = `data:text/javascript,Object.defineProperty(process, 'platform', { value: 'aix' })`;
  await expect(2, /^mcpconf: there is no build for aix-/, project, 'node', '--import', elsewhere, installed, 'check');
});
