import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const here = path.dirname(fileURLToPath(import.meta.url));

/** Returns the path of a program or package in "pins". */
export const pinned = name => execFileSync(`${here}/install`, [name], { encoding: 'utf8' }).trim();

/** Returns what a real host does with a project, given variables as NAME=value. */
export const askHost = (host, project, variables) => JSON.parse(execFileSync(`${here}/host-oracle`, [host, project, ...variables]));

/** Makes a scratch folder that holds the files, given as JSON values by path. */
export function folder(t, files = {}) {
  const root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'mcpconf-')));
  t.after(() => fs.rmSync(root, { recursive: true }));
  for (const [name, value] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), JSON.stringify(value, null, 2));
  }
  return root;
}

/** Starts a server for the length of a test, and returns the port that it announces with "listening PORT". */
export async function listen(t, command, args, env) {
  const child = spawn(command, args, { env: { PATH: process.env.PATH, ...env }, stdio: ['pipe', 'pipe', 'ignore'] });
  t.after(() => child.kill('SIGKILL'));
  let output = '';
  const signal = AbortSignal.timeout(60_000);
  while (!/listening \d+\n/.test(output)) output += (await once(child.stdout, 'data', { signal }))[0];
  return output.match(/listening (\d+)/)[1];
}

/** Runs "mcpconf probe", and returns its exit status and the servers by name. */
export function probe(t, cwd, file, env = {}) {
  const { status, stdout, stderr } = spawnSync(process.env.MCPCONF, ['probe', file, '--yes', '--timeout', '60s', '--format', 'json'],
    { cwd, env: { PATH: process.env.PATH, HOME: folder(t), ...env }, encoding: 'utf8' });
  if (!stdout) throw new Error(`probe exited with ${status}: ${stderr}`);
  return { status, servers: Object.fromEntries(JSON.parse(stdout).servers.map(server => [server.name, server])) };
}
