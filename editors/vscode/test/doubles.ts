// In .vscode/mcp.json, nothing that VS Code has by itself shows twice. The job starts in an empty folder.
import assert from 'node:assert/strict';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { eventually, type Job, problem, scratch, type Workbench, write } from './workbench';

const project = join(scratch, 'site');
const config = join(project, '.vscode/mcp.json');
mkdirSync(join(project, '.git'), { recursive: true });

const suggestion = '.suggest-widget .monaco-list-row';
const count = (code: Workbench, selector: string, hasText: string | RegExp) => code.page.locator(selector, { hasText }).count();

export const doubles: Job = {
  async 'adds a typed command to an empty folder, for the host that is chosen'(code) {
    await code.enter(project);
    await code.run('mcpconf: Add Server...');
    await code.find('.quick-input-box input[placeholder*="which server"]').fill('npx -y maps-mcp');
    await code.pick('Use this text');
    await code.find('.quick-input-box input[placeholder*="which host"]').waitFor();
    await code.pick('.vscode/mcp.json');
    await code.notification('Created .vscode/mcp.json');
    assert.match(readFileSync(config, 'utf8'), /"maps-mcp"/);
    assert.equal(existsSync(join(project, '.mcp.json')), false);
  },

  async "does not double VS Code's own findings"(code) {
    write(config, '{\n  "servers": {\n    "site": {\n      "command": "sh",\n      "arg": [],\n      "env": { "A": "${A}" }\n    }\n  }\n}\n');
    await code.run('Problems: Focus on Problems View');
    await code.find(problem, 'misspelled-key').waitFor();
    await code.open('.vscode/mcp.json');
    await code.find(problem, 'is not allowed').waitFor();
    await eventually(async () => {
      assert.deepEqual([await count(code, problem, 'Ln 5'), await count(code, problem, 'Ln 6')], [1, 1]);
    });
    await code.goTo(5, 9);
    await code.focusAction('"args"');
  },

  async "does not double VS Code's own completions, errors and outline"(code) {
    await code.page.keyboard.press('Escape');
    for (const [typed, offered] of [['"envF', 'envFile'], ['"typ', /^type/], ['"type": "st', 'stdio']] as const) {
      await code.openLine(3);
      await code.page.keyboard.type(typed, { delay: 50 });
      await code.page.keyboard.press('Control+Space');
      await code.find(suggestion, offered).waitFor();
      assert.equal(await count(code, suggestion, offered), 1);
      await code.run('File: Revert File');
    }
    await code.run('Go to Symbol in Editor...');
    await code.find('.quick-input-list .label-name', 'site').waitFor();
    assert.equal(await count(code, '.quick-input-list .label-name', 'site'), 1);
    await code.page.keyboard.press('Escape');

    write(config, '{\n  "servers": {\n    "site": { "command": "sh" },,\n  }\n}\n');
    await code.find(problem, 'Property expected').waitFor();
    await code.find(problem, 'syntax-error').waitFor({ state: 'detached' });
  },
};
