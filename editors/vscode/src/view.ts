// The "MCP servers" view: each server, and under it what each host does with it.
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Range } from 'vscode-languageclient/node';
import type { Server } from './server';

const icons = {
  active: new vscode.ThemeIcon('pass', new vscode.ThemeColor('testing.iconPassed')),
  off: new vscode.ThemeIcon('circle-slash'),
  pending: new vscode.ThemeIcon('clock'),
  shadowed: new vscode.ThemeIcon('layers'),
  invalid: new vscode.ThemeIcon('error', new vscode.ThemeColor('list.errorForeground')),
};

interface Entry {
  name: string;
  group: string;
  state: keyof typeof icons;
  reason: string;
  target: string;
  from: string;
  test: string;
  uri: string;
  range: Range;
}

interface Listing {
  hosts: { name: string; fatal: string; servers: Entry[] }[];
  differences: { server: string; message: string }[];
}

export interface Row extends vscode.TreeItem {
  children?: Row[];
  entry?: Entry;
}

/** The workspace folder of the active file, or else the first. */
export function currentFolder(): vscode.Uri | undefined {
  const file = vscode.window.activeTextEditor?.document.uri;
  return ((file && vscode.workspace.getWorkspaceFolder(file)) ?? vscode.workspace.workspaceFolders?.[0])?.uri;
}

export function createView(server: Server): vscode.Disposable {
  const changed = new vscode.EventEmitter<undefined>();
  const list = async () => {
    const folder = currentFolder();
    return folder && (await server.ask<Listing>('mcpconf/list', folder));
  };
  let shown: Listing | undefined;
  const view = vscode.window.createTreeView<Row>('mcpconf.servers', {
    showCollapseAll: true,
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => row,
      async getChildren(parent) {
        if (parent) return parent.children;
        shown = await list();
        return shown ? rowsOf(shown) : [newRow('The mcpconf server is not running.', {})];
      },
    },
  });
  // While the view is drawn anew it loses clicks, so most edits should leave it alone. A hidden view waits until it is shown.
  const update = async () => {
    if (!view.visible || !isDeepStrictEqual(await list(), shown)) changed.fire(undefined);
  };
  return vscode.Disposable.from(view, server.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}

function newRow(label: string, fields: Partial<Row>): Row {
  return Object.assign(new vscode.TreeItem(label), fields);
}

function rowsOf({ hosts, differences }: Listing): Row[] {
  const failures = hosts
    .filter((host) => host.fatal)
    .map(({ name, fatal }) => newRow(`${name} does not start`, { description: fatal, tooltip: fatal, iconPath: icons.invalid }));
  // A name's first entry says what the host does with it. The others have lost to that one.
  const entries = hosts.flatMap((host) =>
    host.servers
      .filter((entry, index) => entry.name !== host.servers[index - 1]?.name)
      .map((entry) => ({ group: entry.group, row: entryRow(host.name, entry) })),
  );
  const servers = [...new Set(entries.map(({ group }) => group))].sort().map((name) => {
    const messages = differences.filter(({ server }) => server === name).map(({ message }) => message);
    return newRow(name, {
      description: messages.length > 0 ? 'differs between hosts' : '',
      tooltip: messages.join('\n'),
      collapsibleState: vscode.TreeItemCollapsibleState.Expanded,
      children: entries.filter(({ group }) => group === name).map(({ row }) => row),
    });
  });
  return [...failures, ...servers];
}

function entryRow(host: string, entry: Entry): Row {
  const { line, character } = entry.range.start;
  const selection = new vscode.Range(line, character, line, character);
  return newRow(host, {
    entry,
    description: [entry.state, entry.test || entry.reason].filter(Boolean).join(': '),
    tooltip: [entry.reason, entry.target, entry.from].filter(Boolean).join('\n'),
    iconPath: icons[entry.state],
    contextValue: 'entry',
    command: { title: 'Open', command: 'vscode.open', arguments: [vscode.Uri.parse(entry.uri), { selection }] },
  });
}
