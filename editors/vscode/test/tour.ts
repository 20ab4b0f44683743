// Uses the packaged extension through VS Code's own interface, and checks the bytes on disk.
import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually, withWorkbench, type Workbench, write } from './workbench';

const scratch = mkdtempSync(join(tmpdir(), 'mcpconf-vscode-'));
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
write(join(project, 'agents/[v1] support.json'), '{\n  "mcp_servers": {\n    "notes": { "command": "no-such-program", "prefx": "n" }\n  }\n}\n');
// Were this obeyed, no step would pass.
write(join(project, '.vscode/settings.json'), '{ "mcpconf.path": "/from/the/workspace" }\n');

const squiggle = '.squiggly-error, .squiggly-warning';

const steps: Record<string, (code: Workbench) => Promise<void>> = {
  async 'shows a diagnostic and applies its fix, in Restricted Mode'(code) {
    await code.find('.statusbar-item', 'Restricted Mode').waitFor();
    await code.open('.mcp.json');
    await code.find(squiggle).waitFor({ state: 'attached' });
    await code.find('.codelens-decoration a', 'Test').click();
    await code.notification('Trust this workspace first');
    await code.run('Workspaces: Manage Workspace Trust');
    await code.find('.workspace-trust-editor .monaco-button', /^Trust/).click();
    await code.find('.statusbar-item', 'Restricted Mode').waitFor({ state: 'detached' });
    await code.page.keyboard.press('Escape');

    await code.open('.mcp.json');
    await code.find(squiggle).waitFor({ state: 'attached' });
    await code.page.keyboard.press('Control+b'); // hides the side bar
    await code.run('Problems: Focus on Problems View');
    await code.find('.markers-panel .monaco-list-row', 'foreign-variable').waitFor();
    await code.find('.markers-panel .monaco-list-row', 'foreign-variable').click();
    await code.find('.markers-panel .monaco-list-row .markers-panel-action-quickfix:not(.disabled)').click();
    await code.find('.monaco-menu .action-item', 'Change to "${GITHUB_TOKEN}"').hover();
    await code.screenshot('diagnostic.png');
    await code.page.keyboard.press('Escape');
    await code.open('.mcp.json');
    await code.goTo(7, 40);
    await code.focusAction('Change to "${GITHUB_TOKEN}"');
    await code.page.keyboard.press('Enter');
    await code.find(squiggle).waitFor({ state: 'detached' });
    await code.page.keyboard.press('Control+j'); // hides the panel
    await code.page.keyboard.press('Control+s');
    await eventually(() => {
      assert.equal(read('.mcp.json'), fixed);
    });
  },

  async hovers(code) {
    await code.goTo(11, 10);
    await code.run('Show or Focus Hover');
    await code.find('.monaco-hover:not(.hidden)', /program/i).waitFor();
    await code.page.keyboard.press('Escape');
  },

  async 'generates a new file'(code) {
    await code.goTo(5, 51);
    await code.focusAction('Generate Cursor config (.cursor/mcp.json)');
    await code.screenshot('generate.png');
    await code.page.keyboard.press('Enter');
    await code.notification('Created .cursor/mcp.json');
    assert.equal(read('.cursor/mcp.json'), forCursor);
  },

  async 'generates into an existing file from its lens, and saves it'(code) {
    await code.find('.codelens-decoration a', 'Update opencode.jsonc').click();
    await code.notification('Updated opencode.jsonc');
    assert.equal(read('opencode.jsonc'), openCodeStart + openCodeAdded + openCodeEnd);
  },

  async 'completes a well-known server'(code) {
    await code.open('.mcp.json');
    await code.goTo(2, 18);
    await code.run('Insert Line Below');
    await code.find('.statusbar-item', 'Ln 3, Col 5').waitFor();
    await code.page.keyboard.type('"playw', { delay: 50 });
    await code.find('.suggest-widget .monaco-list-row.focused', 'playwright').waitFor();
    await code.page.keyboard.press('Enter');
    await code.page.keyboard.press('Escape');
    await code.page.keyboard.press('Control+s');
    await eventually(() => {
      assert.match(read('.mcp.json'), /\{\n {4}"playwright": \{\n {6}"[^]*@playwright\/mcp[^]*\n {4}\},\n {4}"github"/);
    });
    JSON.parse(read('.mcp.json'));
  },

  async 'previews several hosts before writing'(code) {
    await code.run('mcpconf: Generate Configs for Other Hosts...');
    await code.find('.quick-input-list .monaco-list-row', '.cursor/mcp.json (exists)').waitFor();
    await code.page.keyboard.press('Enter');
    await code.find('.multiDiffEditor', 'playwright').waitFor();
    await code.find('.quick-input-list .monaco-list-row.focused', 'Apply').waitFor();
    assert.equal(existsSync(join(project, '.vscode/mcp.json')), false);
    await code.page.keyboard.press('Enter');
    await code.notification('Created .vscode/mcp.json');
    for (const name of ['.cursor/mcp.json', '.vscode/mcp.json', 'opencode.jsonc']) assert.match(read(name), /@playwright\/mcp/);
  },

  async 'says what to do about a missing program'(code) {
    code.configure({ 'mcpconf.path': '/no/such/mcpconf' });
    await code.notification('could not start /no/such/mcpconf');
  },

  async 'says what to do about a server that keeps stopping'(code) {
    const shortLived = join(scratch, 'short-lived');
    write(shortLived, '#!/bin/sh\nexec timeout --foreground 2 "$HOME"/extensions/*/dist/server/mcpconf "$@"\n');
    chmodSync(shortLived, 0o755);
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
    await code.find('.monaco-dialog-box', 'no-such-program').waitFor();
    await code.find('.monaco-dialog-box .monaco-button', 'Test').click();
    await code.notification('Server "notes" failed');
  },
};

withWorkbench(scratch, project, async (code) => {
  for (const [name, step] of Object.entries(steps)) {
    console.time(`ok ${name}`);
    await step(code);
    console.timeEnd(`ok ${name}`);
  }
})
  .catch((error: unknown) => {
    console.error(error);
    process.exitCode = 1;
  })
  .finally(() => {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  });
