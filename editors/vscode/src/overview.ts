// What the server knows of the workspace's projects, and which of them a command is about.
import * as vscode from 'vscode';
import type { Command, Range } from 'vscode-languageclient/node';
import type { Server } from './server';

export interface Row {
  kind: 'project' | 'server' | 'host' | 'problem';
  name: string;
  level: 'fails' | 'warning' | 'pending' | 'off' | 'ok';
  summary: string;
  message: string;
  uri?: string;
  range: Range;
  actions: Command[];
  children: Row[];
}

/** Resolves to undefined if the server is not running. */
export async function overview(server: Server): Promise<Row[] | undefined> {
  return (await server.client())?.sendRequest<Row[]>('mcpconf/overview', {});
}

/** The open file stands for its project. Without one, the user chooses if there are several. */
export async function currentProject(server: Server): Promise<string | undefined> {
  const file = vscode.window.activeTextEditor?.document.uri;
  if (file && vscode.workspace.getWorkspaceFolder(file)) return file.toString();
  const folder = vscode.workspace.workspaceFolders?.[0];
  if (!folder) throw new Error('Open a folder first.');
  const items = ((await overview(server)) ?? []).map(({ name, uri }) => ({ label: name, uri }));
  if (items.length < 2) return folder.uri.toString();
  return (await vscode.window.showQuickPick(items, { placeHolder: 'In which project?' }))?.uri;
}
