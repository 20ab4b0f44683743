// Whole jobs in one package of a monorepo. At the end VS Code starts the server that was added.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, type Job, lens, problem, required, scratch, variables, viewRow, type Workbench, write } from './workbench';

const top = join(scratch, 'shop');
const api = join(top, 'packages/api');
const read = (name: string) => readFileSync(join(api, name), 'utf8');
const source = 'packages/api/.mcp.json';
const targets = ['.vscode/mcp.json', 'opencode.json'];

const json = (value: object) => JSON.stringify(value, null, 2) + '\n';
write(join(api, '.mcp.json'), json({ mcpServers: { db: { command: './db-server', env: { DB_MODE: '${DB_MODE:-read-only}' } } } }));
write(join(api, '.claude/settings.json'), json({ enableAllProjectMcpServers: true }));
write(join(api, '.vscode/mcp.json'), json({ servers: {} }));
write(join(api, 'opencode.json'), json({ mcp: {} }));
write(join(api, 'db-server'), '#!/bin/sh\necho Opening shop.db >&2\necho Error: the database is locked >&2\nexit 3\n', 0o755);
write(join(api, 'orders.js'), readFileSync(required('RECORDING_SERVER'), 'utf8'));
write(join(top, 'packages/web/.cursor/mcp.json'), json({ mcpServers: { docs: { url: 'https://docs.acme.dev/mcp' } } }));
execFileSync('git', ['init', '-q', top]);

const env = { TRACE_SQL: '1', REGION: 'eu west', ORDERS_TOKEN: '${env:ORDERS_TOKEN}', RECORD_FILE: 'received.jsonl' };
const link = 'vscode:mcp/install?' + encodeURIComponent(JSON.stringify({ name: 'orders', command: 'node', args: ['orders.js', '--shop=a&b'], env }));

const hostList = '.quick-input-box input[placeholder*="which hosts"]';
const db = (code: Workbench, text = '') => code.find(viewRow, new RegExp(`^db.*${text}`));

async function press(code: Workbench, button: string, result: string): Promise<void> {
  await eventually(async () => {
    await db(code).hover({ timeout: 3000 });
    await db(code).getByRole('button', { name: button }).click({ timeout: 3000 });
  });
  await code.find(result).waitFor();
}

export const monorepo: Job = {
  async 'shows each project of a monorepo'(code) {
    write(join(scratch, '.claude.json'), json({ projects: { [top]: { hasTrustDialogAccepted: true }, [api]: { hasTrustDialogAccepted: true } } }));
    await code.enter(top);
    await code.trust();
    await code.open(source);
    await code.run('Focus on MCP servers View');
    await code.find('.pane-header', 'shop').click(); // folds the files away
    await code.widenSideBar();
    for (const name of [/^packages\/api/, /^db/, /^packages\/web/, /^docs/]) await code.find(viewRow, name).waitFor();
  },

  async "adds a server from a pasted link to the open file's project"(code) {
    await code.run('mcpconf: Add Server...');
    await code.find('.quick-input-box input[placeholder*="which server"]').fill(link);
    await code.find('.quick-input-list .monaco-list-row.focused', 'Use this text').waitFor();
    await code.screenshot('step link.png');
    await code.page.keyboard.press('Enter');
    await code.notification('Updated');
    for (const name of ['.mcp.json', ...targets]) assert.match(read(name), /"orders"/);
    assert.equal(existsSync(join(top, '.mcp.json')), false);
  },

  async "generates for the project's hosts, or for one whose name is typed"(code) {
    await code.open(source);
    await code.clickUntil(code.find(lens, 'Generate...'), code.find(hostList));
    await code.screenshot('step hosts.png');
    await code.find(hostList).fill('cursor');
    await code.find('.quick-input-list .monaco-list-row', 'OpenCode').waitFor({ state: 'detached' });
    await code.page.keyboard.press('Enter');
    await code.find('.quick-input-box input[placeholder*="Write .cursor/mcp.json as"]').waitFor();
    await code.pick('Cancel');
    await code.find('.multiDiffEditor').waitFor({ state: 'hidden' });
    assert.equal(existsSync(join(api, '.cursor')), false);

    await code.clickUntil(code.find(lens, 'Generate...'), code.find(hostList));
    await code.page.keyboard.press('Enter');
    await code.find('.monaco-editor[data-uri*="Before"]', 'DB_MODE').waitFor();
    await code.find('.multiDiffEditor', 'db-server').waitFor();
    await code.screenshot('generate.png');
    await code.apply();
    await code.notification('Updated');
    for (const name of targets) assert.match(read(name), /db-server/);
  },

  async 'removes a variable, and updates the targets'(code) {
    await code.open(source);
    await code.goTo(2, 5);
    await code.focusAction('Set up sync');
    await code.page.keyboard.press('Enter');
    await code.notification('.mcpconf.json');
    await code.find(lens, '2 configs in step').waitFor();

    await code.goTo(read('.mcp.json').split('\n').findIndex((line) => line.includes('TRACE_SQL')) + 1, 1);
    await eventually(async () => {
      await code.page.keyboard.press('Control+Shift+K'); // deletes the line
      await code.find('.tab.active.dirty').waitFor({ timeout: 10_000 });
    });
    await code.find(lens, 'Update 2 stale configs').waitFor();
    await code.find(viewRow, /^orders.*out of step/).waitFor();
    await code.run('Problems: Focus on Problems View');
    await code.find(problem, 'not yet in step with this file').waitFor();
    await code.screenshot('step stale.png');
    await code.page.keyboard.press('Control+j'); // hides the panel
    await code.run('mcpconf: Update Configs from the Sync Source...');
    await code.find('.monaco-editor[data-uri*="Before"]', 'TRACE_SQL').waitFor();
    await code.screenshot('step update.png');
    await code.apply();
    await code.notification('Save .mcp.json to finish');
    await code.open(source);
    await code.saveUntil(() => {
      for (const name of ['.mcp.json', ...targets]) assert.doesNotMatch(read(name), /TRACE_SQL/);
    });
  },

  async "shows a failing server's last words"(code) {
    await press(code, 'Test', '.monaco-dialog-box');
    await code.find('.monaco-dialog-box .monaco-button', 'Test').click();
    await code.notification('the database is locked');
    await db(code, 'the database is locked').locator('.codicon-error').waitFor();
    await code.clickUntil(db(code).locator('.monaco-tl-twistie'), code.find(viewRow, /^OpenCode.*not tested/));
    await code.open(source);
    await code.goTo(3, 7);
    await code.run('Show or Focus Hover');
    await code.find('.monaco-hover:not(.hidden)', 'Opening shop.db').waitFor();
    await code.screenshot('step hover.png');
    await code.page.keyboard.press('Escape');
    await code.screenshot('servers.png');
    await press(code, 'Show Output', '.monaco-editor[data-uri*="report"]');
    await code.find('.monaco-editor[data-uri*="report"]', 'locked').waitFor();
  },

  async 'disables a server from its row'(code) {
    await press(code, 'Disable', '.notification-toast');
    await db(code).getByRole('button', { name: 'Enable', includeHidden: true }).waitFor({ state: 'attached' });
    assert.match(read('.claude/settings.json'), /"disabledMcpjsonServers": \[\s*"db"/);
    assert.match(read('opencode.json'), /"enabled": false/);
    assert.doesNotMatch(read('.vscode/mcp.json'), /db-server/);
  },

  async 'enables it again'(code) {
    await code.notification('Updated');
    await press(code, 'Enable', '.notification-toast');
    await code.notification('Updated');
    assert.doesNotMatch(read('.claude/settings.json') + read('opencode.json'), /"db"\s*\]|"enabled": false/);
    assert.match(read('.vscode/mcp.json'), /db-server/);
  },

  async 'names each of several roots, and has menus on a file and on a row'(code) {
    write(join(top, 'both.code-workspace'), json({ folders: [{ path: 'packages/api' }, { path: 'packages/web' }], settings: { 'chat.disableAIFeatures': false } }));
    await code.enter(top, 'both.code-workspace');
    await code.run('Focus on MCP servers View');
    for (const name of [/^api/, /^web/]) await code.find(viewRow, name).waitFor();
    await code.chooseInMenu(code.find('.explorer-folders-view .monaco-list-row[aria-label=".mcp.json"]'), 'Generate Configs');
    await code.find(hostList).waitFor();
    await code.page.keyboard.press('Escape');
    await code.chooseInMenu(db(code), 'Remove');
    await code.find('.monaco-editor[data-uri*="Before"]', 'loses').waitFor();
    await code.apply();
    await code.notification('Updated');
    for (const name of ['.mcp.json', ...targets]) assert.doesNotMatch(read(name), /db-server/);
  },

  async 'VS Code starts the server with the right values'(code) {
    await code.run('MCP: List Servers');
    await code.pick('orders');
    await code.pick('Start Server');
    const received = await eventually(async () => {
      const trust = code.find('.monaco-dialog-box .monaco-button', /^Trust/);
      if (await trust.isVisible()) await trust.click();
      return JSON.parse(read('received.jsonl').split('\n')[0] ?? '') as { args: string[]; env: Record<string, string | undefined> };
    });
    assert.deepEqual(received.args, ['--shop=a&b']);
    assert.deepEqual([received.env.REGION, received.env.ORDERS_TOKEN, received.env.TRACE_SQL], ['eu west', variables.ORDERS_TOKEN, undefined]);
  },
};
