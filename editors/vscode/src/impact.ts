import * as vscode from 'vscode';
import type { Argument } from './protocol';
import { chooseFolder, type Server, showFailure } from './server';
import { adapt, createPanel } from './webview';

/** The panel that shows the impact of the user's changes. */
export class ImpactView implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private asked: Argument = {};

  constructor(private readonly server: Server) {}

  async show(base?: string): Promise<void> {
    const folder = await chooseFolder();
    if (folder) {
      await this.refresh({ uri: folder.uri.toString(), base });
    }
  }

  async showSince(): Promise<void> {
    const base = await vscode.window.showInputBox({ title: 'Impact of my changes since', prompt: 'A branch, tag or commit', value: this.asked.base, placeHolder: 'origin/main' });
    if (base !== undefined) {
      await this.show(base.trim());
    }
  }

  async refresh(asked = this.asked): Promise<void> {
    try {
      const { html } = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Window, title: 'archls: working out the impact' },
        () => this.server.ask('archls.impact', asked),
      );
      this.asked = asked;
      this.panel ??= this.createPanel();
      this.panel.webview.html = adapt(html);
      this.panel.reveal();
    } catch (failure) {
      showFailure(failure);
    }
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = createPanel('archls.impact', 'Impact of My Changes');
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
