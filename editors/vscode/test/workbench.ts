// Starts real VS Code (code-server) in Chromium, and works it as a person would.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { chromium, type Locator, type Page } from 'playwright-core';

const patience = Number(process.env.PATIENCE ?? 120) * 1000;

export function required(name: string): string {
  const value = process.env[name];
  if (!value) throw new Error(`${name} is not set; .ci/editors/vscode runs this test`);
  return value;
}

/** The home folder of the test, which holds its projects. */
export const scratch = mkdtempSync(join(tmpdir(), 'mcpconf-vscode-'));

export const lens = '.codelens-decoration a';
export const problem = '.markers-panel .monaco-list-row';
export const viewRow = '.pane:has([aria-label="MCP servers Section"]) .monaco-list-row';

/** Steps by name, each of which builds on those before it. */
export type Job = Record<string, (code: Workbench) => Promise<void>>;

export function write(path: string, text: string, mode = 0o644): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text, { mode });
}

/** Repeats an attempt until it does not throw. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
    await sleep(100);
  }
}

/** What VS Code and the programs that it starts have in their environment. */
export const variables = { ORDERS_TOKEN: 'from-the-environment', GITHUB_TOKEN: 'set' };

const settings = {
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'json.schemaDownload.enable': false,
  'chat.disableAIFeatures': true,
  'security.workspace.trust.startupPrompt': 'never',
  'security.workspace.trust.banner': 'never',
  'files.autoSave': 'off',
  'git.enabled': false,
  'workbench.startupEditor': 'none',
  'workbench.welcomePage.walkthroughs.openOnInstall': false,
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.editor.enablePreview': false,
  'diffEditor.renderSideBySide': false,
  'editor.minimap.enabled': false,
  'editor.stickyScroll.enabled': false,
  'editor.fontFamily': 'DejaVu Sans Mono',
  'breadcrumbs.enabled': false,
  'window.commandCenter': false,
  'window.title': '${activeEditorMedium}',
};

export class Workbench {
  private folder = '';

  constructor(
    readonly page: Page,
    private readonly address: string,
    private readonly settingsFile: string,
  ) {}

  find(selector: string, text?: string | RegExp): Locator {
    return this.page.locator(selector, text ? { hasText: text } : {}).first();
  }

  /** Opens a folder, or a workspace file in it, unless that is open already. */
  async enter(folder: string, workspace?: string): Promise<void> {
    if (folder === this.folder && !workspace) return;
    this.folder = folder;
    await this.page.goto(workspace ? `${this.address}/?workspace=${join(folder, workspace)}` : `${this.address}/?folder=${folder}`);
    await this.find('.pane-header', 'MCP servers').waitFor();
  }

  async trust(): Promise<void> {
    await this.find('.statusbar-item', 'Restricted Mode').waitFor();
    await this.run('Workspaces: Manage Workspace Trust');
    await this.find('.workspace-trust-editor .monaco-button', /^Trust/).click();
    await this.find('.statusbar-item', 'Restricted Mode').waitFor({ state: 'detached' });
    await this.page.keyboard.press('Escape');
  }

  async widenSideBar(): Promise<void> {
    const box = await this.find('.part.sidebar').boundingBox();
    if (!box) throw new Error('the side bar is hidden');
    await this.page.mouse.move(box.x + box.width, 300);
    await this.page.mouse.down();
    await this.page.mouse.move(520, 300, { steps: 3 });
    await this.page.mouse.up();
  }

  /** Agrees to the preview. */
  async apply(): Promise<void> {
    await this.find('.quick-input-box input[placeholder*="as shown"]').waitFor();
    await this.pick('Apply');
  }

  /** Replaces the settings of the machine that the extension runs on. */
  configure(values: object): void {
    write(this.settingsFile, JSON.stringify(values));
  }

  /** Types into the palette and accepts the row that has the text. */
  private async palette(input: string, row: string): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press('F1');
      await this.find('.quick-input-box input').fill(input, { timeout: 3000 });
      await this.find('.quick-input-list .monaco-list-row.focused', row).waitFor({ timeout: 5000 });
    });
    await this.page.keyboard.press('Enter');
  }

  async run(command: string): Promise<void> {
    await this.palette(`>${command}`, command);
  }

  async open(name: string): Promise<void> {
    const base = name.slice(name.lastIndexOf('/') + 1);
    await this.palette(join(this.folder, name), base);
    await this.find('.quick-input-widget').waitFor({ state: 'hidden' });
    await this.find(`.monaco-editor.focused[data-uri$="/${encodeURI(name)}"]`).waitFor();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.palette(`:${String(line)}:${String(column)}`, `line ${String(line)}`);
    await this.find('.quick-input-widget').waitFor({ state: 'hidden' });
    await this.find('.monaco-editor.focused').waitFor();
  }

  /** Starts a line below this one. */
  async openLine(line: number): Promise<void> {
    await this.goTo(line, 1);
    // A key that comes just after the palette closes can be lost.
    await eventually(async () => {
      await this.page.keyboard.press('Control+Enter');
      await this.find('.statusbar-item', `Ln ${String(line + 1)},`).waitFor({ timeout: 10_000 });
    });
  }

  async paste(text: string): Promise<void> {
    await this.page.evaluate(`navigator.clipboard.writeText(${JSON.stringify(text)})`);
    await this.page.keyboard.press('Control+v');
    await this.find('.monaco-editor.focused .view-line', text.slice(0, 20)).waitFor();
  }

  /** Saves until the check passes, since an edit may still be on its way. */
  async saveUntil(check: () => void): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press('Control+s');
      await sleep(400);
      check();
    });
  }

  /** Clicks until the result shows, since a row or a lens that is being drawn anew loses a click. */
  async clickUntil(target: Locator, result: Locator): Promise<void> {
    await eventually(async () => {
      if (await result.isVisible()) return;
      await target.click({ timeout: 3000 });
      await result.waitFor({ timeout: 10_000 });
    });
  }

  async pick(text: string): Promise<void> {
    await this.find('.quick-input-list .monaco-list-row', text).click();
  }

  async chooseInMenu(target: Locator, title: string): Promise<void> {
    const item = this.find('.monaco-menu .action-item', title);
    await eventually(async () => {
      await this.page.keyboard.press('Escape');
      await target.click({ button: 'right', timeout: 3000 });
      await item.hover({ timeout: 3000 });
    });
    await this.page.keyboard.press('Enter');
  }

  /** Opens the Quick Fix menu and moves to an action. Enter then takes it. */
  async focusAction(title: string | RegExp): Promise<void> {
    await eventually(async () => {
      await this.page.keyboard.press('Escape');
      await this.page.keyboard.press('Control+.');
      await this.find('.action-widget .monaco-list-row.action', title).waitFor({ timeout: 3000 });
    });
    await this.arrowTo('.action-widget', title);
  }

  async arrowTo(list: string, text: string | RegExp): Promise<void> {
    await eventually(async () => {
      if (await this.find(`${list} .monaco-list-row.focused`, text).isVisible()) return;
      await this.page.keyboard.press('ArrowDown');
      throw new Error(`no row has ${String(text)}`);
    });
  }

  async notification(text: string): Promise<void> {
    await this.find('.notification-toast', text).waitFor();
    await this.run('Notifications: Clear All Notifications');
  }

  async screenshot(name: string): Promise<void> {
    if (!process.env.SCREENSHOTS) return;
    await sleep(1000); // for things that fade in
    await this.page.screenshot({ path: join(process.env.SCREENSHOTS, name) });
  }
}

export async function withWorkbench(tour: (code: Workbench) => Promise<void>): Promise<void> {
  // code-server's own launcher splits its arguments anew.
  const node = join(required('CODE_SERVER'), 'bin/node');
  const entry = join(required('CODE_SERVER'), 'share/code-server/out/node/entry.js');
  const args = [entry, '--user-data-dir', join(scratch, 'data'), '--extensions-dir', join(scratch, 'extensions')];
  // An empty gallery keeps VS Code from looking for extensions on the network.
  const env = { HOME: scratch, TMPDIR: scratch, PATH: process.env.PATH, EXTENSIONS_GALLERY: '{}', ...variables };
  const settingsFile = join(scratch, 'data/Machine/settings.json');
  write(settingsFile, '{}');
  write(join(scratch, 'data/User/settings.json'), JSON.stringify(settings));
  execFileSync(node, [...args, '--install-extension', required('VSIX')], { env });

  const flags = ['--auth', 'none', '--bind-addr', '127.0.0.1:0', '--disable-telemetry', '--disable-update-check'];
  const server = spawn(node, [...args, ...flags], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const exited = once(server, 'exit');
  let output = '';
  server.stdout.on('data', (chunk: Buffer) => (output += chunk.toString()));
  try {
    const address = await eventually(() => {
      const match = /http:\/\/127\.0\.0\.1:\d+/.exec(output);
      if (!match) throw new Error(`code-server did not start:\n${output}`);
      return match[0];
    });
    await inBrowser((page) => tour(new Workbench(page, address, settingsFile)));
  } finally {
    if (server.pid && server.exitCode === null) process.kill(-server.pid, 'SIGKILL');
    await exited;
  }
}

async function inBrowser(use: (page: Page) => Promise<void>): Promise<void> {
  const browser = await chromium.launch({
    executablePath: required('CHROMIUM'),
    args: ['--disable-gpu', '--disable-background-networking', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
  });
  try {
    const page = await browser.newPage({ viewport: { width: 1180, height: 640 }, deviceScaleFactor: process.env.SCREENSHOTS ? 1.5 : 1 });
    page.setDefaultTimeout(patience);
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await use(page);
  } finally {
    await browser.close();
  }
}
