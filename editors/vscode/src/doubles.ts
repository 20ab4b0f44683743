// Leaves out what VS Code itself already shows.
import * as vscode from 'vscode';
import type { Middleware } from 'vscode-languageclient/node';
import { isJson } from './configs';

/** VS Code has a schema for these, completes their keys and their "type", and checks their variables. */
const ownConfigs = [{ pattern: '**/.vscode/mcp.json' }, { scheme: 'vscode-userdata', pattern: '**/mcp.json' }];

/** The rules whose mistakes VS Code marks too, in its own configs. */
const sharedRules = ['unknown-key', 'misspelled-key', 'foreign-key', 'ignored-key', 'foreign-variable'];

function ruleOf({ code }: vscode.Diagnostic): string {
  return String(typeof code === 'object' ? code.value : code);
}

function mayRepeat(ours: vscode.Diagnostic): boolean {
  return ['syntax-error', ...sharedRules].includes(ruleOf(ours));
}

function repeats(uri: vscode.Uri, ours: vscode.Diagnostic, theirs: vscode.Diagnostic): boolean {
  if (ruleOf(ours) === 'syntax-error') {
    const isJsonError = Boolean(theirs.source?.startsWith('json')) && theirs.severity === vscode.DiagnosticSeverity.Error;
    return isJsonError && theirs.range.start.line === ours.range.start.line;
  }
  // A spelling checker, say, names itself. VS Code's schema and its check of variables do not.
  const isVSCodes = !theirs.source || theirs.source.startsWith('json');
  const isOwnConfig = uri.scheme === 'vscode-userdata' || uri.path.endsWith('/.vscode/mcp.json');
  return isOwnConfig && mayRepeat(ours) && isVSCodes && theirs.range.intersection(ours.range) !== undefined;
}

export class Doubles {
  /** For each file with a finding that VS Code may have too, the function that shows its diagnostics anew. */
  private readonly refreshers = new Map<string, () => void>();
  private readonly hidden = new Map<string, vscode.Diagnostic[]>();

  readonly subscriptions = [
    // VS Code's findings can come after ours.
    vscode.languages.onDidChangeDiagnostics(({ uris }) => {
      for (const uri of uris) this.refreshers.get(uri.toString())?.();
    }),
    // Only ours says what comes of the mistake, so the hover keeps it.
    vscode.languages.registerHoverProvider(ownConfigs, {
      provideHover: ({ uri }, position) => {
        const finding = this.hidden.get(uri.toString())?.find(({ range }) => range.contains(position));
        return finding && new vscode.Hover(new vscode.MarkdownString().appendText(`mcpconf: ${finding.message}`), finding.range);
      },
    }),
  ];

  readonly middleware: Middleware = {
    provideDocumentSymbols: (document, token, next) => (isJson(document) ? [] : next(document, token)),

    provideCompletionItem: async (document, position, context, token, next) => {
      const list = await next(document, position, context, token);
      if (!list || vscode.languages.match(ownConfigs, document) === 0) return list;
      if (/"type"\s*:\s*"?[\w-]*$/.test(document.lineAt(position).text.slice(0, position.character))) return [];
      return (Array.isArray(list) ? list : list.items).filter((item) => item.kind !== vscode.CompletionItemKind.Property);
    },

    handleDiagnostics: (uri, diagnostics, next) => {
      const key = uri.toString();
      let shown: string | undefined;
      const refresh = () => {
        const others = vscode.languages.getDiagnostics(uri).filter(({ source }) => source !== 'mcpconf');
        const isDouble = diagnostics.map((ours) => others.some((theirs) => repeats(uri, ours, theirs)));
        if (shown === isDouble.join()) return;
        shown = isDouble.join();
        this.hidden.set(key, diagnostics.filter((_, index) => isDouble[index]));
        next(uri, diagnostics.filter((_, index) => !isDouble[index]));
      };
      if (diagnostics.some(mayRepeat)) this.refreshers.set(key, refresh);
      else this.refreshers.delete(key);
      refresh();
    },
  };
}
