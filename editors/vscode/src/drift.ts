import * as vscode from 'vscode';
import type { Argument } from './protocol';
import type { Server } from './server';

const scheme = 'archls-drift';

/** Shows, beside a doc, the changed signatures and the commits of a section's code. */
export class DriftView implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changes = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changes.event;
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(scheme, this);
  private text = '';

  constructor(private readonly server: Server) {}

  provideTextDocumentContent(): string {
    return this.text;
  }

  async show(section: Argument): Promise<void> {
    this.text = (await this.server.ask('archls.drift', section)).text;
    const uri = vscode.Uri.from({ scheme, path: '/Since this was written' });
    this.changes.fire(uri);
    await vscode.window.showTextDocument(uri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
  }

  dispose(): void {
    this.registration.dispose();
    this.changes.dispose();
  }
}
