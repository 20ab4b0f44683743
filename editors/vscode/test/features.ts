// Each feature once, in a workspace that is one project.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, type Job, lens, problem, scratch, viewRow, write } from './workbench';

const project = join(scratch, 'storefront');
const read = (name: string) => readFileSync(join(project, name), 'utf8');

const source = `{
  "mcpServers": {
    "github": {
      "type": "http",
      "url": "https://api.githubcopilot.com/mcp/",
      "headers": {
        "Authorization": "Bearer \${env:GITHUB_TOKEN}"
      }
    },
    "memory": {
      "command": "npx",
      "args": ["-y", "@modelcontextprotocol/server-memory"]
    }
  }
}
`;
const fixed = source.replace('${env:', '${');

const forCursor = `{
  "mcpServers": {
    "github": {
      "url": "https://api.githubcopilot.com/mcp/",
      "headers": {
        "Authorization": "Bearer \${env:GITHUB_TOKEN}"
      }
    },
    "memory": {
      "command": "npx",
      "args": ["-y", "@modelcontextprotocol/server-memory"]
    }
  }
}
`;

const openCodeStart = `{
  // Kept as it is.
  "model": "anthropic/claude-sonnet-4-5",
  "mcp": {
    "own": { "type": "local", "command": ["uvx", "own-mcp"] }`;
const openCodeEnd = '\n  }\n}\n';
const openCodeAdded = `,
    "github": {
      "type": "remote",
      "url": "https://api.githubcopilot.com/mcp/",
      "headers": {
        "Authorization": "Bearer {env:GITHUB_TOKEN}"
      }
    },
    "memory": {
      "type": "local",
      "command": ["npx", "-y", "@modelcontextprotocol/server-memory"]
    }`;

write(join(project, '.mcp.json'), source);
write(join(project, 'opencode.jsonc'), openCodeStart + openCodeEnd);
const crashing = '{ "command": "/bin/sh", "args": ["crash.sh"], "prefx": "n" }';
write(join(project, 'agents/[v1] support.json'), `{\n  "mcp_servers": {\n    "notes": ${crashing}\n  }\n}\n`);
write(join(project, 'crash.sh'), 'echo Starting >&2; echo The database is locked >&2; exit 3\n');
// Were this obeyed, no step would pass.
write(join(project, '.vscode/settings.json'), '{ "mcpconf.path": "/from/the/workspace" }\n');

write(join(project, '.claude/settings.json'), '{ "permissions": { "allow": ["mcp__memory__read_graph"] } }\n');
// VS Code's watcher can miss a file that is made along with its folder.
mkdirSync(join(project, 'api'));
execFileSync('git', ['init', '-q', project]);

// A project for each main host, whose one entry has two findings on its line.
const faulty = '"env": {"A": "{env:A}", "B": "{env:B}"}';
const mainConfigs = {
  '.mcp.json': `{"mcpServers": {\n  "notes": {"command": "notes-mcp", ${faulty}}\n}}\n`,
  '.cursor/mcp.json': `{"mcpServers": {\n  "notes": {"command": "notes-mcp", ${faulty}}\n}}\n`,
  '.vscode/mcp.json': `{"servers": {\n  "notes": {"command": "notes-mcp", ${faulty}}\n}}\n`,
  'opencode.json': '{"mcp": {\n  "notes": {"type": "local", "command": ["notes-mcp"], "environment": {"A": "${A}", "B": "${B}"}}\n}}\n',
};

const targets = ['.cursor/mcp.json', '.vscode/mcp.json', 'opencode.jsonc'];
const servers = () => (JSON.parse(read('.mcp.json')) as { mcpServers: Record<string, unknown> }).mcpServers;

const squiggle = '.squiggly-error, .squiggly-warning';

export const features: Job = {
  async 'shows a diagnostic and applies its fix, in Restricted Mode'(code) {
    await code.enter(project);
    await code.open('.mcp.json');
    await code.find(squiggle).waitFor({ state: 'attached' });
    await code.clickUntil(code.find(lens, 'Test'), code.find('.notification-toast', 'Trust this workspace first'));
    await code.notification('Trust this workspace first');
    await code.trust();

    await code.open('.mcp.json');
    await code.find(squiggle).waitFor({ state: 'attached' });
    await code.page.keyboard.press('Control+b'); // hides the side bar
    await code.run('Problems: Focus on Problems View');
    await code.find(problem, 'foreign-variable').click();
    await code.find('.markers-panel .monaco-list-row .markers-panel-action-quickfix:not(.disabled)').click();
    await code.find('.monaco-menu .action-item', 'Change to "${GITHUB_TOKEN}"').hover();
    await code.screenshot('diagnostic.png');
    await code.page.keyboard.press('Escape');
    await code.open('.mcp.json');
    await code.goTo(7, 40);
    await code.focusAction('Change to "${GITHUB_TOKEN}"');
    await code.page.keyboard.press('Enter');
    await code.find(squiggle).waitFor({ state: 'detached' });
    await code.page.keyboard.press('Control+s');
    await eventually(() => {
      assert.equal(read('.mcp.json'), fixed);
    });
  },

  async 'reports a closed file while it is broken, with a link to the rule'(code) {
    write(join(project, 'api/.mcp.json'), '{ "mcpServers": { "docs": { "url": "https://docs.acme.dev/mcp" } } }');
    await code.find(problem, 'missing-transport').getByText('missing-transport').click();
    await code.find('.monaco-editor[data-uri*="missing-transport"]', 'missing-transport').waitFor();
    await code.find('.tab.active .codicon-close').click();
    rmSync(join(project, 'api/.mcp.json'));
    await code.find(problem, 'missing-transport').waitFor({ state: 'detached' });
    await code.page.keyboard.press('Control+j'); // hides the panel
  },

  async 'names the host, and hovers'(code) {
    await code.open('.mcp.json');
    await code.find('.statusbar-item', 'Claude Code').waitFor();
    await code.goTo(11, 10);
    await code.run('Show or Focus Hover');
    await code.find('.monaco-hover:not(.hidden)', /program/i).waitFor();
    await code.page.keyboard.press('Escape');
  },

  async 'previews, then creates and merges into configs'(code) {
    await code.run('mcpconf: Generate Configs for Other Hosts...');
    await code.find('.quick-input-list .monaco-list-row', 'opencode.jsonc').waitFor();
    await code.pick('Cursor');
    await code.pick('.vscode/mcp.json');
    await code.find('.quick-input-widget .monaco-button', 'OK').click();
    await code.find('.multiDiffEditor', 'github').waitFor();
    await code.find('.quick-input-list .monaco-list-row.focused', 'Apply').waitFor();
    assert.equal(existsSync(join(project, '.cursor/mcp.json')), false);
    await code.page.keyboard.press('Enter');
    await code.notification('Created .cursor/mcp.json');
    assert.equal(read('.cursor/mcp.json'), forCursor);
    assert.equal(read('opencode.jsonc'), openCodeStart + openCodeAdded + openCodeEnd);
  },

  async 'shows stale targets after an edit of the source, and updates them'(code) {
    await code.open('.mcp.json');
    await code.goTo(2, 5);
    await code.focusAction('Set up sync');
    await code.page.keyboard.press('Enter');
    await code.notification('.mcpconf.json');
    await code.find(lens, '3 configs in step').waitFor();

    await code.openLine(2);
    await code.page.keyboard.type('"playw', { delay: 50 });
    await code.find('.suggest-widget .monaco-list-row.focused', 'playwright').waitFor();
    await code.page.keyboard.press('Enter');
    await code.page.keyboard.press('Escape');
    await code.saveUntil(() => {
      assert.deepEqual(Object.keys(servers()), ['playwright', 'github', 'memory']);
    });

    await code.run('Focus on MCP servers View');
    await code.find('.pane-header', 'storefront').click(); // folds the files away
    await code.find(viewRow, 'playwright').waitFor();
    await code.find(lens, '3 stale').waitFor();
    await code.clickUntil(code.find(lens, '3 stale'), code.find('.multiDiffEditor'));
    await code.apply();
    await code.notification('Updated');
    await code.find(lens, '3 configs in step').waitFor();
    for (const name of targets) assert.match(read(name), /@playwright\/mcp/);
  },

  async 'goes from the view to an entry, and tests from there'(code) {
    const row = code.find(viewRow, /^Cursor/);
    await code.clickUntil(code.find(viewRow, /^github/).locator('.monaco-tl-twistie'), row);
    await code.clickUntil(row, code.find('.statusbar-item', 'Cursor'));
    await code.find('.statusbar-item', 'Ln 3, Col').waitFor();
    const question = code.find('.monaco-dialog-box', 'Test server "github" as Cursor would');
    await code.clickUntil(row.getByRole('button', { name: 'Test' }), question);
    await question.getByText('Cancel').click();
  },

  async 'renames a server in every config and in a permission'(code) {
    await code.open('.mcp.json');
    await code.goTo(read('.mcp.json').split('\n').findIndex((line) => line.includes('"memory"')) + 1, 8);
    await code.page.keyboard.press('F2');
    await code.find('.rename-box input:focus').fill('recall');
    await code.page.keyboard.press('Enter');
    await eventually(() => {
      for (const name of ['.mcp.json', ...targets]) assert.match(read(name), /"recall": \{/);
      assert.match(read('.claude/settings.json'), /"mcp__recall__read_graph"/);
    });
  },

  async 'turns a pasted line into an entry'(code) {
    await code.open('.mcp.json');
    await code.openLine(2);
    await code.paste('claude mcp add maps -- npx -y maps-mcp');
    await code.focusAction('Write it as');
    await code.page.keyboard.press('Enter');
    await code.saveUntil(() => {
      assert.deepEqual(servers().maps, { command: 'npx', args: ['-y', 'maps-mcp'] });
    });
  },

  async 'moves a typed secret to an ignored file'(code) {
    const secret = 'ghp_' + 'k3J9xQ2mW7vB'.repeat(3);
    await code.openLine(3);
    await code.page.keyboard.type(`"env": {"GITHUB_TOKEN": "${secret}"},`, { delay: 20 });
    await code.goTo(4, 40);
    await code.focusAction('Move the secret to .claude/settings.local.json');
    await code.page.keyboard.press('Enter');
    await code.notification('settings.local.json');
    assert.match(read('.mcp.json'), /"env": \{"GITHUB_TOKEN": "\$\{MAPS_GITHUB_TOKEN\}"\},/);
    assert.ok(read('.claude/settings.local.json').includes(secret));
    execFileSync('git', ['check-ignore', '.claude/settings.local.json'], { cwd: project });
  },

  async 'fills in a snippet with Tab, whatever is suggested'(code) {
    await code.openLine(2);
    await code.page.keyboard.type('"local s', { delay: 50 });
    await code.find('.suggest-widget .monaco-list-row.focused', 'local server').waitFor();
    await code.page.keyboard.press('Enter');
    await code.page.keyboard.type('docs', { delay: 50 });
    await code.page.keyboard.press('Tab');
    await code.page.keyboard.press('Tab');
    await code.page.keyboard.type('map', { delay: 50 });
    await code.page.keyboard.press('Control+Space');
    await code.find('.suggest-widget.visible .monaco-list-row.focused').waitFor();
    await code.page.keyboard.press('Tab');
    await code.saveUntil(() => {
      assert.deepEqual(servers().docs, { command: 'npx', args: ['map'] });
    });
  },

  async 'adds a well-known server to the source and its targets'(code) {
    await code.run('mcpconf: Add Server...');
    await code.find('.quick-input-box input[placeholder*="server" i]').fill('context7');
    await code.pick('context7');
    await code.notification('Updated');
    for (const name of ['.mcp.json', ...targets]) assert.match(read(name), /"context7": \{/);
  },

  async "creates a host's config"(code) {
    await code.run("mcpconf: Create or Open a Host's Config...");
    await code.find('.quick-input-box input[placeholder*="host" i]').fill('Gemini');
    await code.pick('Gemini CLI');
    await code.find('.statusbar-item', 'Gemini CLI').waitFor();
    assert.match(read('.gemini/settings.json'), /"mcpServers"/);
  },

  async "generates from the menu of each main host's file, beside two findings"(code) {
    const names = Object.keys(mainConfigs);
    for (const [name, text] of Object.entries(mainConfigs)) {
      const folder = `from-${String(names.indexOf(name))}`;
      mkdirSync(join(project, folder, '.git'), { recursive: true });
      write(join(project, folder, name), text);
      await code.open(`${folder}/${name}`);
      await code.goTo(2, 1);
      await code.page.keyboard.press('Shift+End');
      await code.focusAction('Generate config for');
      await code.page.keyboard.press('Enter');
      const others = names.filter((other) => other !== name);
      await code.find('.quick-input-widget .monaco-button', 'OK').click();
      await code.apply();
      await code.notification('Created');
      for (const other of others) assert.match(read(`${folder}/${other}`), /"notes-mcp"/);
    }
  },

  async 'hides lenses when told to'(code) {
    await code.open('.mcp.json');
    await code.find(lens).waitFor();
    code.configure({ 'mcpconf.lenses': false });
    await code.find(lens).waitFor({ state: 'detached' });
  },

  async 'says what to do about a missing program'(code) {
    code.configure({ 'mcpconf.path': '/no/such/mcpconf' });
    await code.notification('could not start /no/such/mcpconf');
  },

  async 'says what to do about a server that keeps stopping'(code) {
    const shortLived = join(scratch, 'short-lived');
    write(shortLived, '#!/bin/sh\nexec timeout --foreground 2 "$HOME"/extensions/*/dist/server/mcpconf "$@"\n', 0o755);
    code.configure({ 'mcpconf.path': shortLived });
    await code.notification('keeps stopping');
    code.configure({});
  },

  async 'attaches by content, also after a restart, and asks before a test'(code) {
    await code.open('agents/[v1] support.json');
    await code.find(squiggle).waitFor({ state: 'attached' });
    await code.run('mcpconf: Restart Server');
    await code.goTo(3, 7);
    await code.focusAction('Test server notes');
    await code.page.keyboard.press('Enter');
    await code.find('.monaco-dialog-box', 'crash.sh').waitFor();
    await code.find('.monaco-dialog-box .monaco-button', 'Test').click();
    await code.find('.notification-toast', 'Server "notes" failed').locator('.monaco-button').first().click();
    await code.find('.monaco-editor[data-uri*="report"]', 'locked').waitFor();
  },

  async 'has a walkthrough with pictures'(code) {
    await code.page.keyboard.press('Control+b'); // a narrow page has no pictures
    await code.run('Welcome: Open Walkthrough...');
    await code.find('.quick-input-box input').fill('mcpconf');
    await code.pick('Get Started with mcpconf');
    await code.find('.getting-started-media img').waitFor();
    await code.page.waitForFunction(`document.querySelector('.getting-started-media img')?.naturalWidth > 0`);
  },
};
