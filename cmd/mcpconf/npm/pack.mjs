// Usage: node pack.mjs DIST. Packs the launcher with each program that GoReleaser built in DIST, into DIST/npm.
// It is one package, so that a lock file made on one platform installs on every other.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

const here = path.dirname(fileURLToPath(import.meta.url));
const dist = path.resolve(process.argv[2]);
const staged = `${dist}/npm-staged`;
const packed = `${dist}/npm`;

/** @param {string} file */
const readJSON = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));

/**
 * @param {string} file
 * @param {string} folder
 */
function copyInto(file, folder) {
  fs.mkdirSync(folder, { recursive: true });
  fs.copyFileSync(file, `${folder}/${path.basename(file)}`);
}

copyInto(`${here}/mcpconf.js`, staged);
copyInto(`${here}/README.md`, staged);
const manifest = readJSON(`${here}/package.json`);
manifest.version = readJSON(`${dist}/metadata.json`).version;
fs.writeFileSync(`${staged}/package.json`, JSON.stringify(manifest, null, 2) + '\n');

for (const { type, goos, goarch, path: program } of readJSON(`${dist}/artifacts.json`)) {
  if (type !== 'Binary') continue;
  const platform = `${goos.replace('windows', 'win32')}-${goarch.replace('amd64', 'x64')}`;
  copyInto(program, `${staged}/programs/${platform}`);
}

fs.mkdirSync(packed, { recursive: true });
execFileSync('npm', ['pack', '--offline', '--loglevel=error', '--pack-destination', packed, staged], { stdio: 'inherit' });
fs.rmSync(staged, { recursive: true });
