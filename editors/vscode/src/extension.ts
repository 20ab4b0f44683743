import * as vscode from 'vscode';
import { isConfig } from './configs';
import { Doubles } from './doubles';
import { currentProject } from './overview';
import { Previews } from './previews';
import { Server } from './server';
import { createStatus } from './status';
import { createView, type Item } from './view';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('mcpconf', { log: true });
  const previews = new Previews();
  const doubles = new Doubles();
  const current = (server = new Server(context.extensionPath, log, doubles, previews));

  const consider = (document: vscode.TextDocument) => {
    if (isConfig(document)) void current.attach(document);
  };
  context.subscriptions.push(
    log,
    ...doubles.subscriptions,
    createView(current),
    createStatus(current),
    vscode.workspace.registerTextDocumentContentProvider(Previews.scheme, previews),
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidSaveTextDocument(consider),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('mcpconf')) void current.restart();
    }),
    vscode.commands.registerCommand('mcpconf.addServer', (item?: Item) => runInProject(current, 'mcpconf.add', item)),
    vscode.commands.registerCommand('mcpconf.openHostConfig', (item?: Item) => runInProject(current, 'mcpconf.openConfig', item)),
    vscode.commands.registerCommand('mcpconf.updateTargets', (item?: Item) => runInProject(current, 'mcpconf.sync', item)),
    vscode.commands.registerCommand('mcpconf.pickAndGenerate', (uri?: vscode.Uri) => generate(current, uri)),
    vscode.commands.registerCommand('mcpconf.restart', () => current.restart()),
    vscode.commands.registerCommand('mcpconf.showLog', () => {
      log.show();
    }),
  );
  // A folder's closed configs are checked too. Without one, the server waits for a config to be opened.
  if (vscode.workspace.workspaceFolders) void current.client();
  vscode.workspace.textDocuments.forEach(consider);
}

const notRunning = 'The mcpconf server is not running. Run "mcpconf: Restart Server".';

/** Runs one of the server's commands in the project of a row of the view, or else in the current one. */
async function runInProject(current: Server, command: string, item?: Item): Promise<void> {
  if (!(await current.client())) throw new Error(notRunning);
  const uri = item?.row.kind === 'project' ? item.row.uri : await currentProject(current);
  if (uri) await vscode.commands.executeCommand(command, { uri, everywhere: true });
}

/** Runs the command of the lens and the menu, on a file of the Explorer or else the open one. */
async function generate(current: Server, source?: vscode.Uri): Promise<void> {
  const document = source ? await vscode.workspace.openTextDocument(source) : vscode.window.activeTextEditor?.document;
  if (!document || !isConfig(document)) {
    void vscode.window.showInformationMessage('Generate starts from an MCP config, such as .mcp.json. Open one, then run this command again.', 'OK');
    return;
  }
  const client = await current.attach(document);
  if (!client) throw new Error(notRunning);
  await vscode.commands.executeCommand('mcpconf.generate', { uri: client.code2ProtocolConverter.asUri(document.uri) });
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
