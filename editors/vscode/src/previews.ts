import * as vscode from 'vscode';

export interface Preview {
  prompt: string;
  files: { uri: string; before: string; after: string }[];
  /** What is removed, what does not arrive as it left, and what is left to do. */
  notes: string[];
}

const title = 'mcpconf preview';

function isPreview({ label, input }: vscode.Tab): boolean {
  return input instanceof vscode.TabInputText ? input.uri.scheme === Previews.scheme : label.startsWith(title);
}

/** Shows what a command would write, as read-only documents in one diff editor, with the notes beneath. */
export class Previews implements vscode.TextDocumentContentProvider {
  static readonly scheme = 'mcpconf-preview';
  private readonly texts = new Map<string, string>();
  private count = 0;

  provideTextDocumentContent(uri: vscode.Uri): string | undefined {
    return this.texts.get(uri.query);
  }

  /** Resolves to whether the user agrees. */
  async review({ prompt, files, notes }: Preview): Promise<boolean> {
    const rows = files.map(({ uri, before, after }) => {
      const file = vscode.Uri.parse(uri);
      return [file, before ? this.add(file.path, before) : undefined, after ? this.add(file.path, after) : undefined];
    });
    try {
      await vscode.commands.executeCommand('vscode.changes', title, rows);
      if (notes.length > 0) {
        // Markdown is the one language whose lines VS Code wraps unasked.
        const text = this.add('/Before you apply.md', notes.map((note) => `- ${note}\n`).join(''));
        await vscode.commands.executeCommand('workbench.action.newGroupBelow');
        await vscode.window.showTextDocument(text, { preview: false });
        await vscode.commands.executeCommand('workbench.action.decreaseViewHeight');
      }
      return (await vscode.window.showQuickPick(['Apply', 'Cancel'], { placeHolder: prompt, ignoreFocusOut: true })) === 'Apply';
    } finally {
      await vscode.window.tabGroups.close(vscode.window.tabGroups.all.flatMap((group) => group.tabs).filter(isPreview));
      for (const uri of rows.flat()) this.texts.delete(uri?.query ?? '');
    }
  }

  /** The editor caches by URI, so each text gets a new one. */
  private add(path: string, text: string): vscode.Uri {
    const query = String(++this.count);
    this.texts.set(query, text);
    return vscode.Uri.from({ scheme: Previews.scheme, path, query });
  }
}
