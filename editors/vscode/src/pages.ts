import * as vscode from 'vscode';
import type { Argument } from './protocol';
import { chooseFolder, type Server, showFailure } from './server';
import { adapt, createPanel } from './webview';

/** The panel with the map, a blast radius or the stale docs. It shows the pages of `archls web`, and follows each check. */
export class PageView implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  /** The pages that were shown, the present one last. */
  private visited: Argument[] = [];
  private html = '';
  private readonly listener: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.listener = server.onStatus(({ state }) => state === 'ready' && this.refresh());
  }

  async showMap(): Promise<void> {
    const folder = await chooseFolder();
    if (folder) {
      await this.show({ uri: folder.uri.toString(), page: 'map' });
    }
  }

  /** Shows the blast radius of what is under the cursor. */
  async showAtCursor(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    if (!editor) {
      void vscode.window.showInformationMessage('Open a file to see its blast radius.');
      return;
    }
    const { line, character } = editor.selection.active;
    await this.show({ uri: editor.document.uri.toString(), position: { line, character } });
  }

  /** Follows a link of the present page. */
  follow(page: string): Promise<void> {
    return this.show({ uri: this.visited.at(-1)?.uri, page });
  }

  async back(): Promise<void> {
    if (this.visited.length > 1) {
      await this.show(this.visited.splice(-2)[0] ?? {});
    }
  }

  async show(asked: Argument): Promise<void> {
    try {
      const { title, html, page } = await this.server.ask('archls.page', asked);
      this.visited.push({ uri: asked.uri, page });
      this.panel ??= this.open();
      this.panel.title = title;
      this.set(html);
      this.panel.reveal();
    } catch (failure) {
      showFailure(failure);
    }
  }

  private async refresh(): Promise<void> {
    const shown = this.visited.at(-1);
    const answer = shown && await this.server.ask('archls.page', shown).catch(() => undefined); // its target may be gone; the page then stays
    if (answer && shown === this.visited.at(-1)) {
      this.set(answer.html);
    }
  }

  /** Leaves a page that is the same alone, so that it keeps its place. */
  private set(html: string): void {
    if (this.panel && html !== this.html) {
      this.html = html;
      this.panel.webview.html = adapt(html);
    }
  }

  private open(): vscode.WebviewPanel {
    const panel = createPanel('archls.graph', 'archls');
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.visited = [];
      this.html = '';
    });
    return panel;
  }

  dispose(): void {
    this.listener.dispose();
    this.panel?.dispose();
  }
}
