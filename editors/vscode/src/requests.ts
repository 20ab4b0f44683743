// What the server asks of the editor, and what the editor adds to the server's commands.
import * as vscode from 'vscode';
import {
  type ExecuteCommandSignature,
  type LanguageClient,
  type MessageActionItem,
  MessageType,
  ShowMessageNotification,
  type ShowMessageParams,
  ShowMessageRequest,
  type ShowMessageRequestParams,
} from 'vscode-languageclient/node';

interface Files {
  uris: string[];
}

interface Input {
  prompt: string;
  default: string;
  password: boolean;
}

export function answerRequests(client: LanguageClient): void {
  client.registerFeature({
    fillClientCapabilities(capabilities) {
      capabilities.experimental = { mcpconfSave: true, mcpconfInput: true };
    },
    initialize: () => undefined,
    clear: () => undefined,
    getState: () => ({ kind: 'static' }),
  });
  client.onRequest('mcpconf/save', save);
  client.onRequest('mcpconf/input', askForInput);
  client.onRequest(ShowMessageRequest.type, ask);
  client.onNotification(ShowMessageNotification.type, (params) => void show(params));
}

export function interceptCommand(command: string, args: unknown[], next: ExecuteCommandSignature): unknown {
  if (command === 'mcpconf.test' && !vscode.workspace.isTrusted) {
    void vscode.window.showWarningMessage('Testing a server runs what the file names. Trust this workspace first.');
    return undefined;
  }
  const { uri, hosts } = args[0] as { uri: string; hosts?: string[] };
  if (command === 'mcpconf.generate' && !hosts) {
    return vscode.commands.executeCommand('mcpconf.pickAndGenerate', vscode.Uri.parse(uri));
  }
  return next(command, args);
}

/** Answers with the files that are still unsaved. */
async function save({ uris }: Files): Promise<Files> {
  const unsaved: string[] = [];
  for (const uri of uris) {
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(uri));
    if (document.isDirty && !(await document.save())) unsaved.push(uri);
  }
  return { uris: unsaved };
}

async function askForInput({ prompt, default: value, password }: Input): Promise<string | null> {
  return (await vscode.window.showInputBox({ prompt, value, password, ignoreFocusOut: true })) ?? null;
}

/** A notification would cut a long command line short, and hide itself before it is answered. */
async function ask({ message, actions = [] }: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  const titles = actions.map((action) => action.title);
  const [question = '', ...detail] = message.split('\n');
  const isConfirmation = titles.length === 2 && titles[1] === 'Cancel';
  const title = isConfirmation
    ? await vscode.window.showWarningMessage(question, { modal: true, detail: detail.join('\n') }, ...titles.slice(0, 1))
    : await vscode.window.showQuickPick(titles, { title: message, ignoreFocusOut: true });
  return title === undefined ? null : { title };
}

/** A notification shows only its first line, unless it has a button. */
async function show({ type, message }: ShowMessageParams): Promise<void> {
  const buttons = message.includes('\n') || type === MessageType.Error ? ['Show Log'] : [];
  const notify =
    type === MessageType.Error
      ? vscode.window.showErrorMessage
      : type === MessageType.Warning
        ? vscode.window.showWarningMessage
        : vscode.window.showInformationMessage;
  if (await notify(message, ...buttons)) await vscode.commands.executeCommand('mcpconf.showLog');
}
