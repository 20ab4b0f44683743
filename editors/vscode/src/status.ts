// Names the host that reads the active file, in the status bar. In such a file, Tab moves through a snippet (see package.json):
// VS Code would otherwise accept a suggested word, which takes the place of the quotes too.
import * as vscode from 'vscode';
import { isConfig } from './configs';
import type { Server } from './server';

export function createStatus(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('host', vscode.StatusBarAlignment.Right);
  item.name = 'MCP host';
  item.command = 'mcpconf.servers.focus';
  const update = async () => {
    const document = vscode.window.activeTextEditor?.document;
    const isServed = document && isConfig(document) && (await server.attach(document));
    const host = isServed && (await server.ask<{ name: string } | null>('mcpconf/file', document.uri));
    if (document !== vscode.window.activeTextEditor?.document) return;
    void vscode.commands.executeCommand('setContext', 'mcpconf.inConfig', Boolean(host));
    if (host) {
      item.text = `$(plug) ${host.name}`;
      item.tooltip = `mcpconf checks this file for ${host.name}. Click to see the MCP servers.`;
      item.show();
    } else {
      item.hide();
    }
  };
  return vscode.Disposable.from(item, server.onDidChange(update), vscode.window.onDidChangeActiveTextEditor(update));
}
