#!/usr/bin/env node
// Starts the program in this platform's package, and ends as it does.
'use strict';
const { spawn } = require('node:child_process');
const { constants } = require('node:os');
const { optionalDependencies, version } = require('./package.json');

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
  const name = `mcpconf-${platform}`;
  if (!(name in optionalDependencies)) {
    const built = Object.keys(optionalDependencies).map((other) => other.replace('mcpconf-', ''));
    fail(`there is no build for ${platform}, only for ${built.join(', ')}; build it from source with Go`);
  }
  try {
    return require.resolve(`${name}/mcpconf${onWindows ? '.exe' : ''}`);
  } catch {
    return fail(`the package ${name}, which holds the program, is missing; install ${name}@${version} beside mcpconf, or reinstall without --omit=optional`);
  }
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
