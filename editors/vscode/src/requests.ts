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
import { choose, chooseMany } from './pickers';
import type { Preview, Previews } from './previews';

interface Files {
  uris: string[];
}

interface Input {
  prompt: string;
  default: string;
  password: boolean;
}

export function answerRequests(client: LanguageClient, previews: Previews): void {
  client.registerFeature({
    fillClientCapabilities(capabilities) {
      capabilities.experimental = {
        mcpconfSave: true,
        mcpconfInput: true,
        mcpconfChoose: true,
        mcpconfChooseMany: true,
        mcpconfReview: true,
        mcpconfList: true,
      };
    },
    initialize: () => undefined,
    clear: () => undefined,
    getState: () => ({ kind: 'static' }),
  });
  client.onRequest('mcpconf/save', save);
  client.onRequest('mcpconf/input', askForInput);
  client.onRequest('mcpconf/choose', choose);
  client.onRequest('mcpconf/chooseMany', chooseMany);
  client.onRequest('mcpconf/review', (preview: Preview) => previews.review(preview));
  client.onRequest(ShowMessageRequest.type, ask);
  client.onNotification(ShowMessageNotification.type, show);
}

export function interceptCommand(command: string, args: unknown[], next: ExecuteCommandSignature): unknown {
  if (command === 'mcpconf.test' && !vscode.workspace.isTrusted) {
    void vscode.window.showWarningMessage('Testing a server runs what the file names. Trust this workspace first.');
    return undefined;
  }
  if (['mcpconf.add', 'mcpconf.pin', 'mcpconf.update'].includes(command)) {
    return next(command, [{ ...(args[0] as object), untrusted: !vscode.workspace.isTrusted }]);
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

async function ask({ type, message, actions = [] }: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  if (actions.every((action) => 'uri' in action)) return (await notifier(type)(message, ...actions)) ?? null;
  // A notification would cut a long command line short, and hide itself before it is answered.
  const [question = '', ...detail] = message.split('\n');
  const answers = actions.filter((action) => action.title !== 'Cancel'); // the dialog has its own
  return (await vscode.window.showWarningMessage(question, { modal: true, detail: detail.join('\n') }, ...answers)) ?? null;
}

/** A notification is cut to one line, unless it has a button. */
function show({ type, message }: ShowMessageParams): void {
  const charactersInLine = 55;
  void notifier(type)(message, ...(message.length > charactersInLine ? ['OK'] : []));
}

function notifier(type: MessageType): typeof vscode.window.showInformationMessage {
  if (type === MessageType.Error) return vscode.window.showErrorMessage;
  return type === MessageType.Warning ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
}
