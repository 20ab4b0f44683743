#!/usr/bin/env node
// Starts the program for this platform, and ends as it does.
'use strict';
const { spawn } = require('node:child_process');
const fs = require('node:fs');
const { constants } = require('node:os');
const path = require('node:path');

const onWindows = process.platform === 'win32';

/**
 * @param {string} message
 * @returns {never}
 */
function fail(message) {
  console.error(`mcpconf: ${message}`);
  process.exit(2);
}

/** @returns {string} */
function findProgram() {
  const platform = `${process.platform}-${process.arch}`;
  const programs = path.join(__dirname, 'programs');
  const built = fs.readdirSync(programs);
  if (!built.includes(platform)) {
    fail(`there is no build for ${platform}, only for ${built.join(', ')}; build it from source with Go`);
  }
  return path.join(programs, platform, onWindows ? 'mcpconf.exe' : 'mcpconf');
}

/** @type {NodeJS.Signals[]} */
const signals = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];
// On Windows the console tells the program itself, and kill() would give it no time to stop its servers.
for (const signal of signals) process.on(signal, () => onWindows || child.kill(signal));

// npx passes SIGTERM to a shell between us, and dash dies of it without passing it on.
if (process.env.npm_lifecycle_event === 'npx' && !onWindows) {
  const parent = process.ppid;
  setInterval(() => process.ppid === parent || child.kill('SIGTERM'), 200).unref();
}

const child = spawn(findProgram(), process.argv.slice(2), { stdio: 'inherit' });
child.on('error', (error) => fail(`cannot start the program: ${error.message}`));
child.on('exit', (status, signal) => {
  if (signal) {
    process.removeAllListeners(signal);
    process.kill(process.pid, signal);
  }
  // Node outlives some signals, and then says what a shell would.
  process.exitCode = signal ? 128 + constants.signals[signal] : Number(status);
});
