import * as vscode from 'vscode';

export interface Preview {
  files: { uri: string; before: string; after: string }[];
  /** What does not arrive as it left. */
  notes: string[];
}

const title = 'mcpconf preview';

/** Shows what generating would do, as read-only documents in one diff editor. */
export class Previews implements vscode.TextDocumentContentProvider {
  static readonly scheme = 'mcpconf-preview';
  private readonly texts = new Map<string, string>();
  private count = 0;

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.texts.get(uri.query);
  }

  /** Resolves to the function that closes the preview. */
  async open({ files, notes }: Preview): Promise<() => Promise<void>> {
    this.texts.clear();
    const rows = files.map(({ uri, before, after }) => {
      const file = vscode.Uri.parse(uri);
      return [file, before ? this.add(file.path, before) : undefined, this.add(file.path, after)];
    });
    if (notes.length > 0) {
      const report = this.add('/Notes', notes.join('\n'));
      rows.unshift([report, undefined, report]);
    }
    await vscode.commands.executeCommand('vscode.changes', title, rows);
    return async () => {
      const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
      await vscode.window.tabGroups.close(tabs.filter((tab) => tab.label.startsWith(title)));
    };
  }

  /** The editor caches by URI, so each text gets a new one. */
  private add(path: string, text: string): vscode.Uri {
    const query = String(++this.count);
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: Previews.scheme, path, query });
  }
}
