import * as vscode from 'vscode';
import { isConfig } from './configs';
import { pickAndGenerate } from './generate';
import { Previews } from './previews';
import { Server } from './server';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('mcpconf', { log: true });
  const previews = new Previews();
  const current = (server = new Server(context.extensionPath, log));

  // The server is not started until there is a config to serve.
  const consider = (document: vscode.TextDocument) => {
    if (isConfig(document)) void current.attach(document);
  };
  context.subscriptions.push(
    log,
    vscode.workspace.registerTextDocumentContentProvider(Previews.scheme, previews),
    vscode.workspace.onDidOpenTextDocument(consider),
    vscode.workspace.onDidSaveTextDocument(consider),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration('mcpconf.path')) void current.restart();
    }),
    vscode.commands.registerCommand('mcpconf.pickAndGenerate', (uri?: vscode.Uri) => pickAndGenerate(current, previews, uri)),
    vscode.commands.registerCommand('mcpconf.restart', () => current.restart()),
    vscode.commands.registerCommand('mcpconf.showLog', () => {
      log.show();
    }),
  );
  vscode.workspace.textDocuments.forEach(consider);
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
