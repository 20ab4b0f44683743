// Builds a .vsix with the server inside: npm run package -- [PLATFORM] [--server BINARY]
import { execFileSync } from 'node:child_process';
import { copyFileSync, cpSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { parseArgs } from 'node:util';
import { createVSIX } from '@vscode/vsce';
import { build } from 'esbuild';

const systems = { linux: 'linux', alpine: 'linux', darwin: 'darwin', win32: 'windows' };
const processors = { x64: 'amd64', arm64: 'arm64' };

const { values, positionals } = parseArgs({ allowPositionals: true, options: { server: { type: 'string' } } });
const target = positionals[0] ?? `${process.platform}-${process.arch}`;
const [system, processor] = target.split('-');
const [GOOS, GOARCH] = [systems[system], processors[processor]];
if (!GOOS || !GOARCH) {
  console.error(`Unknown platform "${target}": use {${Object.keys(systems)}}-{${Object.keys(processors)}}.`);
  process.exit(2);
}

rmSync('dist', { recursive: true, force: true });
mkdirSync('dist/server', { recursive: true });
cpSync('../../docs/images', 'dist', { recursive: true }); // for the walkthrough
const server = `dist/server/mcpconf${GOOS === 'windows' ? '.exe' : ''}`;
if (values.server) {
  copyFileSync(values.server, server);
} else {
  const { version } = JSON.parse(readFileSync('package.json', 'utf8'));
  execFileSync('go', ['build', '-trimpath', `-ldflags=-s -w -X main.version=${version}`, '-o', server, '../../cmd/mcpconf'], {
    env: { ...process.env, GOOS, GOARCH, CGO_ENABLED: '0' },
    stdio: 'inherit',
  });
}

await build({
  entryPoints: ['src/extension.ts'],
  outfile: 'dist/extension.js',
  bundle: true,
  minify: true,
  platform: 'node',
  external: ['vscode'],
});
await createVSIX({
  target,
  packagePath: `mcpconf-${target}.vsix`,
  dependencies: false,
  allowMissingRepository: true,
  skipLicense: true,
});
