import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { homedir } from 'node:os';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { CloseAction, ErrorAction, LanguageClient, type Location, ShowMessageRequest } from 'vscode-languageclient/node';
import type { Answers, Argument, Status } from './protocol';

const languages = [
  'markdown', 'mdx', 'restructuredtext', 'asciidoc', 'yaml', 'dockercompose', 'github-actions-workflow', 'go', 'python',
  'typescript', 'typescriptreact', 'javascript', 'javascriptreact', 'vue', 'svelte', 'astro',
  'rust', 'java', 'kotlin', 'c', 'cpp',
];

const patterns = ['**/*.{md,mdx,rst,adoc,asciidoc,yml,yaml,proto}', '**/CODEOWNERS'];

// A server that ends this often in so many milliseconds is not started again unasked.
const mostEnds = 3;
const endsWithin = 3 * 60_000;

/** Keeps the library's own errors to the log. The status item says what they mean. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

/** The running language server, if there is one. */
export class Server implements vscode.Disposable {
  private client?: LanguageClient;
  private readonly log = vscode.window.createOutputChannel('archls', { log: true });
  private readonly statuses = new vscode.EventEmitter<Status>();
  readonly onStatus = this.statuses.event;
  private readonly stops = new vscode.EventEmitter<string | undefined>();
  /** Fires with the reason when there is no server any more, and without one when another is being started. */
  readonly onStop = this.stops.event;
  private ends: number[] = [];

  constructor(private readonly context: vscode.ExtensionContext) {}

  async start(): Promise<void> {
    await this.stop();
    this.stops.fire(undefined);
    const command = await this.find();
    if (command === undefined) {
      return;
    }
    const client: LanguageClient = new QuietClient('archls', 'archls', { command, args: ['serve'] }, {
      // VS Code gives its own language ids to some Markdown, such as prompt files, and extensions give theirs to YAML.
      documentSelector: [...languages.map((language) => ({ scheme: 'file', language })), ...patterns.map((pattern) => ({ scheme: 'file', pattern }))],
      initializationOptions: { status: true, resolveLenses: true, commandLinks: true },
      markdown: { isTrusted: { enabledCommands: ['archls.showPage'] } },
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => {
          void this.recover(client);
          return { action: CloseAction.DoNotRestart, handled: true };
        },
      },
      synchronize: { configurationSection: 'archls' },
      outputChannel: this.log,
      middleware: {
        // VS Code outlines Markdown itself.
        provideDocumentSymbols: (document, token, next) => (document.languageId === 'markdown' ? null : next(document, token)),
        executeCommand: (name, args: Argument[], next): unknown =>
          name === 'archls.review' && args[0]?.uri !== undefined
            ? vscode.commands.executeCommand('archls.reviewDoc', vscode.Uri.parse(args[0].uri))
            : next(name, args),
      },
    });
    client.onNotification('archls/status', (status: Status) => this.statuses.fire(status));
    this.client = client;
    try {
      await client.start();
    } catch {
      return this.recover(client); // the log has the cause
    }
    // A notification would run the lines of a change together, and cut them short.
    client.onRequest(ShowMessageRequest.type, async ({ message, actions = [] }) => {
      const [title = '', ...lines] = message.split('\n');
      const detail = lines.map((line) => line.trim()).join('\n');
      return (await vscode.window.showInformationMessage(title.replace(/:$/, ''), { modal: true, detail }, ...actions)) ?? null;
    });
    await vscode.commands.executeCommand('setContext', 'archls.running', true);
  }

  /** Starts another server in place of one that has ended, unless they keep ending. */
  private async recover(ended: LanguageClient): Promise<void> {
    if (ended !== this.client) {
      return;
    }
    this.client = undefined;
    this.ends = [...this.ends.filter((at) => Date.now() - at < endsWithin), Date.now()];
    if (this.ends.length < mostEnds) {
      return this.start();
    }
    this.ends = [];
    await this.stop();
    this.stops.fire('The archls server keeps ending, and has not been started again.');
  }

  showLog(): void {
    this.log.show();
  }

  /** Returns a server that runs, or says what to do. */
  private async find(): Promise<string | undefined> {
    const chosen = vscode.workspace.getConfiguration('archls').get<string>('serverPath', '').replace(/^~(?=[/\\])/, homedir());
    const bundled = this.context.asAbsolutePath(process.platform === 'win32' ? 'bin/archls.exe' : 'bin/archls');
    const command = chosen || (existsSync(bundled) ? bundled : 'archls');
    try {
      if (command === bundled) {
        await chmod(bundled, 0o755).catch(() => undefined); // a .vsix may lose the mode
      }
      await promisify(execFile)(command, ['--version']);
      return command;
    } catch (failure) {
      this.log.error(String(failure));
      const advice = chosen ? 'Correct or clear archls.serverPath.' : 'Run "go install ./cmd/archls" in a clone of archls, and set archls.serverPath to it.';
      const message = `archls cannot run its server, ${command}. ${advice}`;
      this.stops.fire(message);
      void vscode.window.showErrorMessage(plain(message), 'Open Settings').then((choice) => {
        if (choice) {
          void vscode.commands.executeCommand('workbench.action.openSettings', 'archls.serverPath');
        }
      });
      return undefined;
    }
  }

  ask<Name extends keyof Answers>(command: Name, argument: Argument): Promise<Answers[Name]> {
    if (!this.client?.isRunning()) {
      return Promise.reject(new Error('The archls server is not running; try "archls: Restart Server".'));
    }
    return this.client.sendRequest('workspace/executeCommand', { command, arguments: [argument] });
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await vscode.commands.executeCommand('setContext', 'archls.running', false);
    if (client?.isRunning()) {
      await client.stop();
    }
  }

  dispose(): void {
    this.log.dispose();
    this.statuses.dispose();
    this.stops.dispose();
  }
}

/** Keeps users' text from forming a link or an icon in a message. */
export function plain(text: string): string {
  return text.replaceAll('](', '] (').replaceAll('$(', '$ (');
}

export function showFailure(failure: unknown): void {
  void vscode.window.showErrorMessage(plain(`archls: ${(failure as Error).message}`));
}

export async function chooseFolder(): Promise<vscode.WorkspaceFolder | undefined> {
  const file = vscode.window.activeTextEditor?.document.uri;
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    void vscode.window.showInformationMessage('archls needs an open folder for this.');
  }
  return folders.length <= 1 ? folders[0] : (file && vscode.workspace.getWorkspaceFolder(file)) ?? vscode.window.showWorkspaceFolderPick();
}

export function toLocation({ uri, range: { start, end } }: Location): vscode.Location {
  return new vscode.Location(vscode.Uri.parse(uri), new vscode.Range(start.line, start.character, end.line, end.character));
}

export function open(location: Location): Thenable<unknown> {
  const { uri, range } = toLocation(location);
  return vscode.commands.executeCommand('vscode.open', uri, { selection: range });
}
