import * as vscode from 'vscode';
import type { Status } from './protocol';
import { open, plain, type Server } from './server';

/** Shows indexing, and then the number of stale docs. */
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
      vscode.workspace.onDidChangeWorkspaceFolders(({ removed }) => {
        removed.forEach((folder) => this.folders.delete(folder.uri.fsPath));
        this.draw();
      }),
    ];
  }

  reset(): void {
    this.folders.clear();
    this.item.hide();
  }

  private draw(): void {
    const all = [...this.folders.values()];
    const failed = all.find(({ state }) => state === 'failed');
    const busy = all.find(({ state }) => state !== 'ready');
    const stale = all.reduce((sum, { staleDocs }) => sum + staleDocs, 0);
    if (failed) {
      this.set('$(error) archls', failed.message ?? '', 'archls.restart');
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
    this.item.show();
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
