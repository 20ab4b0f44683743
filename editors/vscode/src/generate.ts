// The command that generates for several hosts, with a diff first.
import * as vscode from 'vscode';
import type { LanguageClient } from 'vscode-languageclient/node';
import { isConfig } from './configs';
import type { Preview, Previews } from './previews';
import type { Server } from './server';

interface Destination {
  host: string;
  name: string;
  label: string;
  main: boolean;
  exists: boolean;
  user: boolean;
}

export async function pickAndGenerate(server: Server, previews: Previews, source?: vscode.Uri): Promise<void> {
  const document = source ? await vscode.workspace.openTextDocument(source) : vscode.window.activeTextEditor?.document;
  if (!document || !isConfig(document)) {
    void vscode.window.showInformationMessage('Open the MCP config to generate from, then run this command again.');
    return;
  }
  const client = await server.attach(document);
  if (!client) throw new Error('The mcpconf server is not running. Run "mcpconf: Restart Server".');

  const uri = client.code2ProtocolConverter.asUri(document.uri);
  // The action and the lens for "other host" name their file, and mean that the usual hosts are not wanted.
  const hosts = await pickHosts(client, uri, source === undefined);
  if (hosts.length === 0) return;

  const preview = await client.sendRequest<Preview>('mcpconf/preview', { uri, hosts });
  if (preview.files.length > 0) {
    const close = await previews.open(preview);
    const count = preview.files.length === 1 ? '1 file' : `${String(preview.files.length)} files`;
    const choice = await vscode.window.showQuickPick(['Apply', 'Cancel'], { placeHolder: `Write ${count} as shown?`, ignoreFocusOut: true });
    await close();
    if (choice !== 'Apply') return;
  }
  await vscode.commands.executeCommand('mcpconf.generate', { uri, hosts });
}

async function pickHosts(client: LanguageClient, uri: string, preselect: boolean): Promise<string[]> {
  const destinations = await client.sendRequest<Destination[]>('mcpconf/destinations', { uri });
  if (destinations.length === 0) throw new Error('No other config can be generated from this file.');
  const items = destinations.map(({ host, name, label, main, exists, user }) => ({
    host,
    label: name,
    description: exists ? `${label} (exists)` : label,
    picked: preselect && (main || (exists && !user)),
  }));
  const picked = await vscode.window.showQuickPick(items, { canPickMany: true, placeHolder: 'Generate configs for which hosts?' });
  return picked?.map((item) => item.host) ?? [];
}
