// Leaves out what VS Code's own JSON support already shows.
import * as vscode from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';
import { isJson } from './configs';

/** VS Code has a schema for these, and completes their keys. */
const ownConfigs = [{ pattern: '**/.vscode/mcp.json' }, { scheme: 'vscode-userdata', pattern: '**/mcp.json' }];

function isSyntaxError({ code }: vscode.Diagnostic): boolean {
  return (typeof code === 'object' ? code.value : code) === 'syntax-error';
}

function linesWithJsonErrors(uri: vscode.Uri): number[] {
  return vscode.languages
    .getDiagnostics(uri)
    .filter(({ source, severity }) => source?.startsWith('json') && severity === vscode.DiagnosticSeverity.Error)
    .map(({ range }) => range.start.line);
}

export class Doubles {
  /** For each file with a syntax error of ours, the function that shows its diagnostics anew. */
  private readonly refreshers = new Map<string, () => void>();

  /** VS Code's errors can come after ours. */
  readonly subscription = vscode.languages.onDidChangeDiagnostics(({ uris }) => {
    for (const uri of uris) this.refreshers.get(uri.toString())?.();
  });

  readonly middleware: Middleware = {
    provideDocumentSymbols: (document, token, next) => (isJson(document) ? [] : next(document, token)),

    provideCompletionItem: async (document, position, context, token, next) => {
      const list = await next(document, position, context, token);
      if (!list || vscode.languages.match(ownConfigs, document) === 0) return list;
      return (Array.isArray(list) ? list : list.items).filter((item) => item.kind !== vscode.CompletionItemKind.Property);
    },

    handleDiagnostics: (uri, diagnostics, next) => {
      let shownWith: string | undefined;
      const refresh = () => {
        const lines = linesWithJsonErrors(uri);
        if (shownWith === lines.join()) return;
        shownWith = lines.join();
        next(uri, diagnostics.filter((ours) => !isSyntaxError(ours) || !lines.includes(ours.range.start.line)));
      };
      if (diagnostics.some(isSyntaxError)) this.refreshers.set(uri.toString(), refresh);
      else this.refreshers.delete(uri.toString());
      refresh();
    },
  };
}
