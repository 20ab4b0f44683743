// The "MCP servers" view: each project's servers, and under a server what each host does with it.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import { overview, type Row } from './overview';
import type { Server } from './server';

const icons = {
  fails: new vscode.ThemeIcon('error', new vscode.ThemeColor('list.errorForeground')),
  warning: new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground')),
  pending: new vscode.ThemeIcon('clock'),
  off: new vscode.ThemeIcon('circle-slash'),
  ok: new vscode.ThemeIcon('pass', new vscode.ThemeColor('testing.iconPassed')),
};

/** For each of a row's buttons, the server's command behind it. package.json shows a button if the row has that command. */
const buttons = {
  'mcpconf.testEntry': 'mcpconf.test',
  'mcpconf.showEntryOutput': 'mcpconf.showOutput',
  'mcpconf.enableEntry': 'mcpconf.enable',
  'mcpconf.disableEntry': 'mcpconf.disable',
  'mcpconf.pinEntry': 'mcpconf.pin',
  'mcpconf.updateEntry': 'mcpconf.update',
  'mcpconf.removeEntry': 'mcpconf.remove',
};

/** The least time between two overviews, in milliseconds, since every pause in typing calls for one. */
const rest = 700;

export class Item extends vscode.TreeItem {
  readonly children: Item[];

  constructor(
    readonly row: Row,
    id: string,
  ) {
    super(row.name);
    this.id = id; // keeps a row open when its text changes
    this.children = itemsOf(row.children, id);
    this.description = row.summary;
    this.tooltip = row.message || row.summary;
    this.iconPath = icons[row.level];
    this.contextValue = [row.kind, ...row.actions.map(({ command }) => command), ''].join(';');
    if (row.kind === 'project') {
      this.collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
      return;
    }
    if (row.children.length > 0) this.collapsibleState = vscode.TreeItemCollapsibleState.Collapsed;
    if (!row.uri) return;
    const { line, character } = row.range.start;
    const selection = new vscode.Range(line, character, line, character);
    this.command = { title: 'Open', command: 'vscode.open', arguments: [vscode.Uri.parse(row.uri), { selection }] };
  }
}

function itemsOf(rows: Row[], parent: string): Item[] {
  return rows.map((row, index) => {
    const key = { project: row.uri, server: row.name, host: String(index), problem: String(index) }[row.kind];
    return new Item(row, `${parent}/${row.kind}:${key ?? ''}`);
  });
}

/** A workspace that is one project needs no row for it. */
function topRows(all: Row[]): Row[] {
  const projects = all.filter(({ children }) => children.length > 0);
  const [folder, ...others] = vscode.workspace.workspaceFolders ?? [];
  const [first] = projects;
  const isAlone = projects.length === 1 && others.length === 0;
  return isAlone && first?.uri && vscode.Uri.parse(first.uri).fsPath === folder?.uri.fsPath ? first.children : projects;
}

export function createView(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<undefined>();
  let shown: Row[] | undefined;
  const view = vscode.window.createTreeView<Item>('mcpconf.servers', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (item) => item,
      async getChildren(parent) {
        if (parent) return parent.children;
        shown ??= await overview(server);
        view.message = shown ? '' : 'The mcpconf server is not running.';
        return itemsOf(topRows(shown ?? []), '');
      },
    },
  });

  // While the view is drawn anew it loses clicks, so most edits should leave it alone. A hidden view waits until it is shown.
  const refresh = async () => {
    const rows = view.visible ? await overview(server).catch(() => undefined) : undefined;
    if (rows && isDeepStrictEqual(rows, shown)) return;
    shown = rows;
    changed.fire(undefined);
  };
  let queue = Promise.resolve();
  let isQueued = false;
  const update = () => {
    if (isQueued) return;
    isQueued = true;
    queue = queue.then(async () => {
      isQueued = false;
      await refresh();
      await sleep(rest);
    });
  };

  const commands = Object.entries(buttons).map(([button, command]) =>
    vscode.commands.registerCommand(button, async (item?: Item) => {
      const action = item?.row.actions.find((offered) => offered.command === command);
      if (action) await vscode.commands.executeCommand(command, action.arguments?.[0]);
    }),
  );
  return vscode.Disposable.from(view, server.onDidChange(update), ...commands);
}
