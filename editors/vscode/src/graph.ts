import * as vscode from 'vscode';
import type { Argument, Picture, ViewMessage } from './protocol';
import { open, plain, type Server } from './server';

/** The panel that draws a blast radius. It loads nothing from outside the extension. */
export class GraphView implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private picture?: Picture;
  /** The editor group that the graph was asked for from, in which files open. */
  private origin?: vscode.ViewColumn;

  constructor(private readonly server: Server, private readonly home: vscode.Uri) {}

  /** Draws what is under the cursor, or a file or folder from the Explorer. */
  async show(file?: vscode.Uri): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const uri = (file ?? editor?.document.uri)?.toString();
    if (!uri) {
      void vscode.window.showInformationMessage('Open a file to see its blast radius.');
      return;
    }
    this.origin = editor?.viewColumn;
    const cursor = uri === editor?.document.uri.toString() ? editor.selection.active : undefined;
    await this.draw({ uri, position: cursor && { line: cursor.line, character: cursor.character } });
  }

  private async draw(argument: Argument): Promise<void> {
    this.picture = await this.server.ask('archls.blastRadius', argument);
    this.panel ??= this.createPanel();
    this.panel.title = `Blast radius: ${this.picture.target.label}`;
    this.panel.reveal();
    await this.panel.webview.postMessage(this.picture);
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel('archls.graph', 'Blast radius', vscode.ViewColumn.Active, {
      enableScripts: true,
      localResourceRoots: [this.home],
    });
    const { webview } = panel;
    const asset = (path: string): string => webview.asWebviewUri(vscode.Uri.joinPath(this.home, path)).toString();
    webview.html = `<!DOCTYPE html>
      <html lang="en">
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src ${webview.cspSource}">
        <link rel="stylesheet" href="${asset('media/graph.css')}">
        <body><script src="${asset('dist/draw.js')}"></script></body>
      </html>`;
    webview.onDidReceiveMessage(async (message: ViewMessage) => {
      if (message.kind === 'ready') {
        await webview.postMessage(this.picture);
      } else if (message.kind === 'open') {
        await open(message.item.location, this.origin);
      } else {
        await this.draw({ uri: message.item.location.uri, target: message.item.target }).catch((failure: Error) => vscode.window.showErrorMessage(plain(failure.message)));
      }
    });
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  dispose(): void {
    this.panel?.dispose();
  }
}
