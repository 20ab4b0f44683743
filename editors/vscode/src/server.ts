// Starts, stops and restarts the language server.
import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { CloseAction, ErrorAction, LanguageClient, RevealOutputChannelOn, State } from 'vscode-languageclient/node';
import { hasKnownPath, isConfig, knownPaths, serveFile } from './configs';
import type { Doubles } from './doubles';
import type { Previews } from './previews';
import { answerRequests, interceptCommand } from './requests';

/** The server is restarted unasked, unless it crashes this often within a minute. */
const maxCrashes = 3;

export class Server {
  private starting: Promise<LanguageClient | undefined> | undefined;
  /** The files served for their content, which every new process has to be told about. */
  private readonly served = new Set<string>();
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when the server may answer differently about the project. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly extensionPath: string,
    private readonly log: vscode.LogOutputChannel,
    private readonly doubles: Doubles,
    private readonly previews: Previews,
  ) {}

  /** Resolves to undefined if the server cannot run; the user has then been told why. */
  async client(): Promise<LanguageClient | undefined> {
    const client = await (this.starting ??= this.start());
    return client?.isRunning() ? client : undefined;
  }

  /** Asks about a file or a folder. */
  async ask<Result>(method: string, uri: vscode.Uri): Promise<Result | undefined> {
    const client = await this.client();
    return client?.sendRequest<Result>(method, { uri: client.code2ProtocolConverter.asUri(uri) });
  }

  async attach(document: vscode.TextDocument): Promise<LanguageClient | undefined> {
    const client = await this.client();
    if (client && !hasKnownPath(document) && !this.served.has(document.uri.toString())) {
      this.served.add(document.uri.toString());
      serveFile(client, document.uri);
    }
    return client;
  }

  async stop(): Promise<void> {
    const starting = this.starting;
    this.starting = undefined;
    const client = await starting;
    await client?.dispose().catch((error: unknown) => {
      this.log.warn('The server did not stop in order.', error);
    });
  }

  async restart(): Promise<void> {
    const stopped = this.stop();
    await (this.starting = stopped.then(() => this.start()));
    await this.attachOpenFiles();
  }

  private async attachOpenFiles(): Promise<void> {
    await Promise.all(vscode.workspace.textDocuments.filter(isConfig).map((document) => this.attach(document)));
    this.changed.fire();
  }

  private async start(): Promise<LanguageClient | undefined> {
    const program = await this.findProgram();
    try {
      const { stdout } = await promisify(execFile)(program, ['version'], { cwd: this.extensionPath, timeout: 30_000 });
      this.log.info(`${stdout.trim()} (${program})`);
      const client = this.createClient(program);
      await client.start();
      return client;
    } catch (error) {
      this.log.error(`${program} could not be started.`, error);
      void this.offerHelp(
        `mcpconf could not start ${program}. Set "mcpconf.path" to the mcpconf program, or clear it and install the extension built for ${process.platform}-${process.arch}.`,
      );
      return undefined;
    }
  }

  private async findProgram(): Promise<string> {
    const configured = vscode.workspace.getConfiguration('mcpconf').get<string>('path');
    if (configured) return configured;
    const bundled = join(this.extensionPath, 'dist', 'server', process.platform === 'win32' ? 'mcpconf.exe' : 'mcpconf');
    if (!existsSync(bundled)) return 'mcpconf';
    // A package made on Windows has no execute bits. If they are needed and this fails, starting says so.
    await chmod(bundled, 0o755).catch(() => undefined);
    return bundled;
  }

  private createClient(program: string): LanguageClient {
    let crashes: number[] = [];
    const client = new LanguageClient(
      'mcpconf',
      // By default the server would start in the workspace, where a bare name could find the workspace's own program.
      { command: program, args: ['lsp'], options: { cwd: this.extensionPath } },
      {
        documentSelector: knownPaths,
        outputChannel: this.log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        initializationOptions: { lenses: vscode.workspace.getConfiguration('mcpconf').get<boolean>('lenses') },
        middleware: { executeCommand: interceptCommand, ...this.doubles.middleware },
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            crashes = [...crashes.filter((time) => Date.now() - time < 60_000), Date.now()];
            if (crashes.length < maxCrashes) return { action: CloseAction.Restart, handled: true };
            void this.offerHelp('The mcpconf server keeps stopping. The log says why; restart it when that is put right.');
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
      },
    );
    answerRequests(client, this.previews);
    client.onNotification('mcpconf/changed', () => {
      this.changed.fire();
    });
    client.onDidChangeState(({ newState }) => {
      if (newState !== State.Running) return;
      this.served.clear();
      // The state changes before the client has set up its features.
      client.start().then(
        () => this.attachOpenFiles(),
        () => undefined, // reported by whoever started it
      );
    });
    return client;
  }

  private async offerHelp(message: string): Promise<void> {
    const remedies = [
      { title: 'Open Setting', command: 'workbench.action.openSettings', argument: 'mcpconf.path' },
      { title: 'Show Log', command: 'mcpconf.showLog' },
      { title: 'Restart', command: 'mcpconf.restart' },
    ];
    const remedy = await vscode.window.showErrorMessage(message, ...remedies);
    if (remedy) await vscode.commands.executeCommand(remedy.command, remedy.argument);
  }
}
