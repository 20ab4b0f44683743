// Tells MCP configs from other files, and has the client serve only those.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { LanguageClient, TextDocumentFilter } from 'vscode-languageclient/node';
import files from './files.json';

/** Larger files are past the server's limit, and not worth searching. */
const maxLength = 16 * 1024 * 1024;

/** The second is the scheme of the user-level mcp.json. */
const schemes = ['file', 'vscode-userdata'];

/** The files that are configs by their path. */
export const knownPaths = schemes.flatMap((scheme) => files.patterns.map((pattern) => ({ scheme, pattern })));

/** Any other JSON file is offered to the server if it has all the keys of one list. */
const tellingKeys = files.keys.map((keys) => keys.map((key) => new RegExp(`"${key}"\\s*:`)));

export function hasKnownPath(document: vscode.TextDocument): boolean {
  return vscode.languages.match(knownPaths, document) > 0;
}

export function isJson(document: vscode.TextDocument): boolean {
  return ['json', 'jsonc'].includes(document.languageId);
}

export function isConfig(document: vscode.TextDocument): boolean {
  if (hasKnownPath(document)) return true;
  if (!schemes.includes(document.uri.scheme) || !isJson(document)) return false;
  if (document.offsetAt(new vscode.Position(document.lineCount, 0)) > maxLength) return false;
  const text = document.getText();
  return tellingKeys.some((keys) => keys.every((key) => key.test(text)));
}

/** Registers every feature for one more file. Selecting all JSON instead would put our providers into every JSON editor. */
export function serveFile(client: LanguageClient, uri: vscode.Uri): void {
  const capabilities = client.initializeResult?.capabilities;
  const filter: TextDocumentFilter = { scheme: uri.scheme, pattern: `**${uri.path.replace(/[[\]{}*?]/g, '?')}` };
  const registration = <Options>(options?: Options) => ({
    id: randomUUID(),
    registerOptions: { ...(options as Options), documentSelector: [filter] },
  });
  client.getFeature('textDocument/didChange').register(registration({ syncKind: 2 as const }));
  client.getFeature('textDocument/didSave').register(registration());
  client.getFeature('textDocument/didClose').register(registration());
  client.getFeature('textDocument/didOpen').register(registration());
  client.getFeature('textDocument/completion').register(registration(capabilities?.completionProvider));
  client.getFeature('textDocument/hover').register(registration());
  client.getFeature('textDocument/documentSymbol').register(registration());
  client.getFeature('textDocument/documentLink').register(registration());
  client.getFeature('textDocument/codeAction').register(registration(capabilities?.codeActionProvider as object));
  client.getFeature('textDocument/codeLens').register(registration());
  client.getFeature('textDocument/definition').register(registration());
  client.getFeature('textDocument/references').register(registration());
  client.getFeature('textDocument/rename').register(registration(capabilities?.renameProvider as object));
}
