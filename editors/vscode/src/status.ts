import * as vscode from 'vscode';
import type { Status } from './protocol';
import { open, plain, type Server } from './server';

const offerHelpCommand = 'archls.offerHelp';

/** Shows indexing, and then the number of stale docs. Without a server it shows no number, since none is known. */
export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('archls.status', vscode.StatusBarAlignment.Left);
  private readonly folders = new Map<string, Status>();
  private readonly listeners: vscode.Disposable[];

  constructor(server: Server) {
    this.item.name = 'archls';
    this.listeners = [
      server.onStatus((status) => {
        this.folders.set(vscode.Uri.parse(status.folder).fsPath, status);
        this.draw();
      }),
      server.onStop((reason) => {
        this.folders.clear();
        if (reason === undefined) {
          this.set('$(sync~spin) archls: starting', 'Counts and findings are not known yet');
        } else {
          this.set('$(error) archls: not running', reason, offerHelpCommand);
        }
      }),
      vscode.commands.registerCommand(offerHelpCommand, () => this.offerHelp(server)),
      vscode.workspace.onDidChangeWorkspaceFolders(({ removed }) => {
        removed.forEach((folder) => this.folders.delete(folder.uri.fsPath));
        this.draw();
      }),
    ];
  }

  private async offerHelp(server: Server): Promise<void> {
    const choice = await vscode.window.showQuickPick(['Restart Server', 'Show Log'], { title: plain(this.item.tooltip as string) });
    if (choice === 'Restart Server') {
      await server.start();
    } else if (choice) {
      server.showLog();
    }
  }

  private draw(): void {
    const all = [...this.folders.values()];
    const failed = all.find(({ state }) => state === 'failed');
    const busy = all.find(({ state }) => state !== 'ready');
    const stale = all.reduce((sum, { staleDocs }) => sum + staleDocs, 0);
    if (failed) {
      this.set('$(error) archls', failed.message ?? '', offerHelpCommand);
    } else if (busy) {
      this.set(`$(sync~spin) archls: ${busy.state}`, 'Counts and findings are not complete yet');
    } else if (stale > 0) {
      this.set(`$(book) ${stale} stale ${stale === 1 ? 'doc' : 'docs'}`, 'archls: list the stale docs', 'archls.showStaleDocs');
    } else {
      this.set('$(check) archls', 'No doc is known to be stale', 'archls.showStaleDocs');
    }
  }

  private set(text: string, tooltip: string, command?: string): void {
    Object.assign(this.item, { text, tooltip, command });
    if (vscode.workspace.workspaceFolders?.length || this.folders.size > 0 || command) {
      this.item.show();
    }
  }

  dispose(): void {
    vscode.Disposable.from(this.item, ...this.listeners).dispose();
  }
}

export async function showStaleDocs(server: Server): Promise<void> {
  const docs = await server.ask('archls.staleDocs', {});
  if (docs.length === 0) {
    void vscode.window.showInformationMessage('No doc is known to be stale.');
    return;
  }
  const choices = docs.map((doc) => ({ label: plain(doc.path), description: plain(doc.reason || doc.verdict).replaceAll('`', ''), doc }));
  const chosen = await vscode.window.showQuickPick(choices, { title: 'Stale docs', matchOnDescription: true });
  if (chosen) {
    await open(chosen.doc);
  }
}
