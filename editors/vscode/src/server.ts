import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { chmod } from 'node:fs/promises';
import { homedir } from 'node:os';
import { promisify } from 'node:util';
import * as vscode from 'vscode';
import { LanguageClient, type Location, ShowMessageRequest } from 'vscode-languageclient/node';
import type { Answers, Argument, Status } from './protocol';

const languages = [
  'markdown', 'mdx', 'restructuredtext', 'asciidoc', 'yaml', 'dockercompose', 'github-actions-workflow', 'go', 'python',
  'typescript', 'typescriptreact', 'javascript', 'javascriptreact', 'vue', 'svelte', 'astro',
  'rust', 'java', 'kotlin', 'c', 'cpp',
];

const patterns = ['**/*.{md,mdx,rst,adoc,asciidoc,yml,yaml,proto}', '**/CODEOWNERS'];

/** The running language server, if there is one. */
export class Server implements vscode.Disposable {
  private client?: LanguageClient;
  private readonly log = vscode.window.createOutputChannel('archls', { log: true });
  private readonly statuses = new vscode.EventEmitter<Status>();
  readonly onStatus = this.statuses.event;

  constructor(private readonly context: vscode.ExtensionContext) {}

  async start(): Promise<void> {
    await this.stop();
    const command = await this.find();
    if (command === undefined) {
      return;
    }
    const client = new LanguageClient('archls', 'archls', { command, args: ['serve'] }, {
      // VS Code gives its own language ids to some Markdown, such as prompt files, and extensions give theirs to YAML.
      documentSelector: [...languages.map((language) => ({ scheme: 'file', language })), ...patterns.map((pattern) => ({ scheme: 'file', pattern }))],
      initializationOptions: { status: true, resolveLenses: true },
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
    await client.start();
    // A notification would run the lines of a change together, and cut them short.
    client.onRequest(ShowMessageRequest.type, async ({ message, actions = [] }) => {
      const [title = '', ...lines] = message.split('\n');
      const detail = lines.map((line) => line.trim()).join('\n');
      return (await vscode.window.showInformationMessage(title.replace(/:$/, ''), { modal: true, detail }, ...actions)) ?? null;
    });
    await vscode.commands.executeCommand('setContext', 'archls.running', true);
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
      this.statuses.fire({ folder: '', state: 'failed', message, staleDocs: 0 });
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
  }
}

/** Keeps users' text from forming a link or an icon in a message. */
export function plain(text: string): string {
  return text.replaceAll('](', '] (').replaceAll('$(', '$ (');
}

export function toLocation({ uri, range: { start, end } }: Location): vscode.Location {
  return new vscode.Location(vscode.Uri.parse(uri), new vscode.Range(start.line, start.character, end.line, end.character));
}

export function open(location: Location, viewColumn?: vscode.ViewColumn): Thenable<unknown> {
  const { uri, range } = toLocation(location);
  return vscode.commands.executeCommand('vscode.open', uri, { selection: range, viewColumn });
}
