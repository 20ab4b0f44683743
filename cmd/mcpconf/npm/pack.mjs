// Usage: node pack.mjs DIST. Packs the launcher, and each program that GoReleaser built in DIST, into DIST/npm.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const here = path.dirname(fileURLToPath(import.meta.url));
const dist = path.resolve(process.argv[2]);
const [staged, packed] = [`${dist}/npm-staged`, `${dist}/npm`];

/** @param {string} file */
const readJSON = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

/**
 * @param {{name: string} & Record<string, unknown>} manifest
 * @param {string[]} files
 * @returns {string} the package's folder
 */
function stage(manifest, files) {
  const folder = `${staged}/${manifest.name}`;
  fs.mkdirSync(folder, { recursive: true });
  fs.writeFileSync(`${folder}/package.json`, JSON.stringify(manifest, null, 2) + '\n');
  for (const file of files) fs.copyFileSync(file, `${folder}/${path.basename(file)}`);
  return folder;
}

const { version } = readJSON(`${dist}/metadata.json`);
const launcher = { ...readJSON(`${here}/package.json`), version };
for (const name in launcher.optionalDependencies) launcher.optionalDependencies[name] = version;
const folders = [stage(launcher, [`${here}/mcpconf.js`, `${here}/README.md`])];

for (const { type, goos, goarch, path: program } of readJSON(`${dist}/artifacts.json`)) {
  if (type !== 'Binary') continue;
  const [os, cpu] = [goos.replace('windows', 'win32'), goarch.replace('amd64', 'x64')];
  const description = `The mcpconf program for ${os} on ${cpu}. The package mcpconf starts it.`;
  // preferUnplugged makes Yarn unpack it, so that it can be run.
  folders.push(stage({ name: `mcpconf-${os}-${cpu}`, version, description, os: [os], cpu: [cpu], preferUnplugged: true }, [program]));
}

fs.mkdirSync(packed, { recursive: true });
execFileSync('npm', ['pack', '--offline', '--loglevel=error', '--pack-destination', packed, ...folders], { stdio: 'inherit' });
fs.rmSync(staged, { recursive: true });
