import { extname } from 'node:path';
import * as vscode from 'vscode';
import type { Answers } from './protocol';
import { plain, type Server, showFailure } from './server';

const scheme = 'archls-review';

/** Shows a doc's code as it was and as it is, beside the doc, and records a review when told to. */
export class Reviews implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly registration = vscode.workspace.registerTextDocumentContentProvider(scheme, this);
  private shown?: { doc: vscode.Uri; preview: Answers['archls.previewReview'] };
  /** It stays for as long as the changes are shown, as a notification would not. */
  private readonly button = vscode.window.createStatusBarItem('archls.review', vscode.StatusBarAlignment.Left, -1);
  private readonly listener = vscode.window.tabGroups.onDidChangeTabs(() => diffTabs().length === 0 && this.button.hide());

  constructor(private readonly server: Server) {
    this.button.name = 'archls review';
    this.button.command = 'archls.confirmReview';
    this.button.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return (uri.path.startsWith('/before') ? this.shown?.preview.before : this.shown?.preview.after) ?? '';
  }

  async begin(doc: vscode.Uri | undefined): Promise<void> {
    if (!doc) {
      return;
    }
    const preview = await this.server.ask('archls.previewReview', { uri: doc.toString() });
    await closeDiffs();
    const shown = { doc, preview };
    this.shown = shown;
    if (preview.changes > 0) {
      // The extension colours the code; the query keeps VS Code from showing an earlier review.
      const side = (name: string): vscode.Uri => vscode.Uri.from({ scheme, path: `/${name}${extname(preview.source)}`, query: String(Date.now()) });
      const title = `Review: ${preview.path}`;
      await vscode.commands.executeCommand('vscode.diff', side('before'), side('after'), title, { viewColumn: vscode.ViewColumn.Beside });
      this.button.text = '$(check) Mark as Reviewed';
      this.button.tooltip = `${preview.path} is still true after ${preview.changes === 1 ? 'this change' : `these ${preview.changes} changes`}`;
      this.button.show();
      return;
    }
    void vscode.window.showInformationMessage(plain(preview.text.trim()), 'Mark as Reviewed').then(async (choice) => {
      if (choice && this.shown === shown) {
        await this.confirm().catch(showFailure);
      }
    });
  }

  async confirm(): Promise<void> {
    if (!this.shown) {
      return;
    }
    const { doc, preview } = this.shown;
    await this.server.ask('archls.review', { uri: doc.toString(), token: preview.token });
    this.shown = undefined;
    await closeDiffs();
    vscode.window.setStatusBarMessage(plain(`Reviewed ${preview.path}; commit .archls/reviews/`), 5000);
  }

  dispose(): void {
    vscode.Disposable.from(this.registration, this.button, this.listener).dispose();
  }
}

function diffTabs(): vscode.Tab[] {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.filter(({ input }) => input instanceof vscode.TabInputTextDiff && input.modified.scheme === scheme);
}

function closeDiffs(): Thenable<boolean> {
  return vscode.window.tabGroups.close(diffTabs());
}
