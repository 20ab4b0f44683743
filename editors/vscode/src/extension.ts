import * as vscode from 'vscode';
import { isConfig } from './configs';
import { Doubles } from './doubles';
import { pickAndGenerate } from './generate';
import { Previews } from './previews';
import { Server } from './server';
import { createStatus } from './status';
import { createView, currentFolder, type Row } from './view';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('mcpconf', { log: true });
  const previews = new Previews();
  const doubles = new Doubles();
  const current = (server = new Server(context.extensionPath, log, doubles));

  const consider = (document: vscode.TextDocument) => {
    if (isConfig(document)) void current.attach(document);
  };
  context.subscriptions.push(
    log,
    doubles.subscription,
    createView(current),
    createStatus(current),
    vscode.workspace.registerTextDocumentContentProvider(Previews.scheme, previews),
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidSaveTextDocument(consider),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('mcpconf')) void current.restart();
    }),
    vscode.commands.registerCommand('mcpconf.addServer', () => runInProject(current, 'mcpconf.add')),
    vscode.commands.registerCommand('mcpconf.openHostConfig', () => runInProject(current, 'mcpconf.openConfig')),
    vscode.commands.registerCommand('mcpconf.updateTargets', () => runInProject(current, 'mcpconf.sync')),
    vscode.commands.registerCommand('mcpconf.testEntry', async (row?: Row) => {
      if (row?.entry) await vscode.commands.executeCommand('mcpconf.test', { uri: row.entry.uri, server: row.entry.name });
    }),
    vscode.commands.registerCommand('mcpconf.pickAndGenerate', (uri?: vscode.Uri) => pickAndGenerate(current, previews, uri)),
    vscode.commands.registerCommand('mcpconf.restart', () => current.restart()),
    vscode.commands.registerCommand('mcpconf.showLog', () => {
      log.show();
    }),
  );
  // A folder's closed configs are checked too. Without one, the server waits for a config to be opened.
  if (currentFolder()) void current.client();
  vscode.workspace.textDocuments.forEach(consider);
}

/** Runs one of the server's commands on the folder that the view shows. */
async function runInProject(current: Server, command: string): Promise<void> {
  const folder = currentFolder();
  if (!folder) throw new Error('Open a folder first.');
  if (!(await current.client())) throw new Error('The mcpconf server is not running. Run "mcpconf: Restart Server".');
  await vscode.commands.executeCommand(command, { uri: folder.toString() });
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
