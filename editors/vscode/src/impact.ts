import * as vscode from 'vscode';
import type { Argument } from './protocol';
import { plain, type Server } from './server';

const openCommand = 'archls.openLine';

// The report has its own light and dark colours, and VS Code its own look for code.
const theme = `<style>
  :root:root {
    --ink: var(--vscode-editor-foreground); --soft: var(--vscode-descriptionForeground); --line: var(--vscode-panel-border);
    --paper: var(--vscode-editor-background); --tint: var(--vscode-textCodeBlock-background); --link: var(--vscode-textLink-foreground);
    --low: var(--vscode-charts-green); --medium: var(--vscode-charts-yellow); --high: var(--vscode-charts-red);
  }
  body { font: var(--vscode-font-size)/1.5 var(--vscode-font-family); margin: 1rem auto; }
  code { font: 12px var(--vscode-editor-font-family); color: inherit; background: none; padding: 0; }
  h1, h1 code { font-size: 1.25rem; }
  section > details > summary { font-size: 1rem; }
</style>`;

/** The panel that shows the impact of the user's changes. It runs no script. */
export class ImpactView implements vscode.Disposable {
  private panel?: vscode.WebviewPanel;
  private asked: Argument = {};
  private readonly opener = vscode.commands.registerCommand(openCommand, openLine);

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
      this.panel.webview.html = html.replace('</style>', `</style>${theme}`).replaceAll(/<a href="(file:[^"]*)#L(\d+)">/g, commandLink);
      this.panel.reveal();
    } catch (failure) {
      void vscode.window.showErrorMessage(plain(`archls: ${(failure as Error).message}`));
    }
  }

  private createPanel(): vscode.WebviewPanel {
    const panel = vscode.window.createWebviewPanel('archls.impact', 'Impact of my changes', vscode.ViewColumn.Active, {
      enableCommandUris: [openCommand],
      enableFindWidget: true,
      // Else a visit to a file would fold the report's lists again.
      retainContextWhenHidden: true,
      localResourceRoots: [],
    });
    panel.onDidDispose(() => (this.panel = undefined));
    return panel;
  }

  dispose(): void {
    this.opener.dispose();
    this.panel?.dispose();
  }
}

async function chooseFolder(): Promise<vscode.WorkspaceFolder | undefined> {
  const file = vscode.window.activeTextEditor?.document.uri;
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    void vscode.window.showInformationMessage('Open a folder to see the impact of its changes.');
  }
  return folders.length <= 1 ? folders[0] : (file && vscode.workspace.getWorkspaceFolder(file)) ?? vscode.window.showWorkspaceFolderPick();
}

/** A webview follows no file: link. As base64, the address keeps its own escapes on the way. */
function commandLink(_: string, address: string, line: string): string {
  const uri = address.replaceAll('&#39;', "'").replaceAll('&amp;', '&');
  return `<a href="command:${openCommand}?${encodeURIComponent(JSON.stringify([Buffer.from(uri).toString('base64url'), Number(line)]))}" title="Open at line ${line}">`;
}

function openLine(address: string, line: number): Thenable<unknown> {
  const uri = vscode.Uri.parse(Buffer.from(address, 'base64url').toString());
  return vscode.commands.executeCommand('vscode.open', uri, { selection: new vscode.Range(line - 1, 0, line - 1, 0) });
}
