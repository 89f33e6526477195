// Shows a page of the server's in a webview: in the editor's colours, and with links that the editor follows.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

export const openLineCommand = 'archls.openLine';
export const openPageCommand = 'archls.openPage';

// A page has its own light and dark colours, and VS Code its own look for code.
const theme = `<style>
  :root:root {
    --ink: var(--vscode-editor-foreground); --soft: var(--vscode-descriptionForeground); --line: var(--vscode-panel-border);
    --paper: var(--vscode-editor-background); --tint: var(--vscode-textCodeBlock-background); --link: var(--vscode-textLink-foreground);
    --low: var(--vscode-charts-green); --medium: var(--vscode-charts-yellow); --high: var(--vscode-charts-red);
  }
  :root .diagram {
    --d-paper: var(--paper); --d-ink: var(--ink); --d-soft: var(--soft); --d-line: var(--line); --d-accent: var(--link);
    --d-face: color-mix(in srgb, var(--link) 12%, var(--paper)); --d-edge: color-mix(in srgb, var(--link) 60%, var(--paper));
    --d-frame: color-mix(in srgb, var(--ink) 4%, var(--paper)); --d-against: var(--high); --d-warning: var(--vscode-editorWarning-foreground);
  }
  body { font: var(--vscode-font-size)/1.5 var(--vscode-font-family); margin: 1rem auto; }
  code { font: 12px var(--vscode-editor-font-family); color: inherit; background: none; padding: 0; }
  h1, h1 code { font-size: 1.25rem; }
  section > details > summary { font-size: 1rem; }
</style>`;

// VS Code follows a link within the page only outside drawings.
const sectionLinks = `
  addEventListener('click', (event) => {
    const address = event.target.closest('svg a')?.getAttribute('href');
    if (address?.startsWith('#')) {
      event.preventDefault();
      event.stopPropagation();
      const anchor = document.getElementById(address.slice(1));
      anchor.closest('details').open = true;
      anchor.scrollIntoView();
    }
  }, true);`;

export function createPanel(type: string, title: string): vscode.WebviewPanel {
  return vscode.window.createWebviewPanel(type, title, vscode.ViewColumn.Active, {
    enableScripts: true,
    enableCommandUris: [openLineCommand, openPageCommand],
    enableFindWidget: true,
    // Else a visit to a file would fold the page's lists again.
    retainContextWhenHidden: true,
    localResourceRoots: [],
  });
}

export function adapt(html: string): string {
  const nonce = randomUUID();
  return html
    .replace("default-src 'none';", `default-src 'none'; script-src 'nonce-${nonce}';`)
    .replace('</style>', `</style>${theme}<script nonce="${nonce}">${sectionLinks}</script>`)
    .replaceAll(/<a href="(file:[^"]*)#L(\d+)">/g, (_, uri: string, line: string) => commandLink(openLineCommand, uri, line))
    .replaceAll(/<a href="archls:([^"]*)">/g, (_, page: string) => commandLink(openPageCommand, page));
}

/** A webview follows no other link. As base64, an address keeps its own escapes on the way. */
function commandLink(command: string, ...written: string[]): string {
  const encoded = written.map((value) => Buffer.from(value.replaceAll('&#39;', "'").replaceAll('&amp;', '&')).toString('base64url'));
  return `<a href="command:${command}?${encodeURIComponent(JSON.stringify(encoded))}">`;
}

export function decode(argument: string): string {
  return Buffer.from(argument, 'base64url').toString();
}

export function openLine(address: string, line: string): Thenable<unknown> {
  const at = Number(decode(line)) - 1;
  return vscode.commands.executeCommand('vscode.open', vscode.Uri.parse(decode(address)), { selection: new vscode.Range(at, 0, at, 0) });
}
