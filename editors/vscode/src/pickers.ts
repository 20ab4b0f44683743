// The lists that the server has the user choose from.
import * as vscode from 'vscode';

export interface List {
  prompt: string;
  choices: string[];
  picked?: number[];
  takesText?: boolean;
}

interface Item extends vscode.QuickPickItem {
  index: number;
}

/** Shows a list until `accept` has an answer for Enter. Resolves to null when the list is closed. */
function ask<Answer>(picker: vscode.QuickPick<Item>, accept: () => Answer | undefined): Promise<Answer | null> {
  return new Promise((resolve) => {
    picker.onDidAccept(() => {
      const answer = accept();
      if (answer === undefined) return;
      resolve(answer);
      picker.hide();
    });
    picker.onDidHide(() => {
      resolve(null);
      picker.dispose();
    });
    picker.show();
  });
}

function createPicker({ prompt, choices }: List): vscode.QuickPick<Item> {
  const picker = vscode.window.createQuickPick<Item>();
  picker.placeholder = prompt;
  picker.ignoreFocusOut = true;
  picker.items = choices.map((label, index) => ({ label, index }));
  return picker;
}

function matching(items: readonly Item[], typed: string): Item[] {
  return items.filter(({ label }) => label.toLowerCase().includes(typed.trim().toLowerCase()));
}

export function choose(list: List): Promise<number | string | null> {
  const picker = createPicker(list);
  const items = picker.items;
  const typedText = -1;
  if (list.takesText) {
    picker.onDidChangeValue((typed) => {
      // Only when nothing else is left, so that Enter after half a name still takes that row.
      if (matching(items, typed).length === 0) picker.items = [{ label: 'Use this text', description: typed, alwaysShow: true, index: typedText }];
      else if (picker.items !== items) picker.items = items;
    });
  }
  return ask(picker, () => {
    const index = picker.selectedItems[0]?.index;
    return index === typedText ? picker.value : index;
  });
}

export function chooseMany(list: List): Promise<number[] | null> {
  const picker = createPicker(list);
  const picked = list.picked ?? [];
  picker.canSelectMany = true;
  picker.selectedItems = picker.items.filter(({ index }) => picked.includes(index));
  return ask(picker, () => {
    let indexes = picker.selectedItems.map(({ index }) => index);
    // To type a name and press Enter means that row, unless the ticks have been worked too.
    const isAsOffered = indexes.length === picked.length && indexes.every((index) => picked.includes(index));
    if (picker.value.trim() !== '' && (isAsOffered || indexes.length === 0)) {
      indexes = matching(picker.items, picker.value).slice(0, 1).map(({ index }) => index);
    }
    if (indexes.length > 0) return indexes;
    picker.title = 'Tick at least one row, or press Escape';
    return undefined;
  });
}
