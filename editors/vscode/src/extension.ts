import * as vscode from 'vscode';
import type { Location, Position } from 'vscode-languageclient';
import { DriftView } from './drift';
import { ImpactView } from './impact';
import { createModel, insertDiagram } from './model';
import { PageView } from './pages';
import type { Argument } from './protocol';
import { RelatedView } from './related';
import { Reviews } from './review';
import { open, Server, showFailure, toLocation } from './server';
import { showStaleDocs, StatusItem } from './status';
import { decode, openLine, openLineCommand, openPageCommand } from './webview';

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const running = new Server(context);
  server = running;
  const pages = new PageView(running);
  const impact = new ImpactView(running);
  const reviews = new Reviews(running);
  const drift = new DriftView(running);
  const { registerCommand } = vscode.commands;
  context.subscriptions.push(
    running,
    pages,
    impact,
    reviews,
    drift,
    new StatusItem(running),
    new RelatedView(running),
    registerCommand('archls.showDependents', async (uri: string, position: Position, locations: Location[], question?: Argument) =>
      peek(uri, position, question ? await running.ask('archls.dependents', question) : locations, question)),
    registerCommand('archls.showDrift', (section: Argument) => drift.show(section)),
    registerCommand('archls.showMap', () => pages.showMap()),
    registerCommand('archls.showBlastRadius', (file?: unknown) =>
      (file instanceof vscode.Uri && !isActive(file) ? pages.show({ uri: file.toString() }) : pages.showAtCursor())),
    registerCommand('archls.showFileBlastRadius', (file: vscode.Uri) => pages.show({ uri: file.toString() })),
    registerCommand('archls.showPage', (asked: Argument) => pages.show(asked)),
    registerCommand('archls.back', () => pages.back()),
    registerCommand(openPageCommand, (page: string) => pages.follow(decode(page))),
    registerCommand(openLineCommand, openLine),
    registerCommand('archls.showImpact', () => impact.show()),
    registerCommand('archls.showImpactSince', () => impact.showSince()),
    registerCommand('archls.refreshImpact', () => impact.refresh()),
    registerCommand('archls.reviewDoc', (doc?: vscode.Uri) => reviews.begin(doc ?? vscode.window.activeTextEditor?.document.uri)),
    registerCommand('archls.confirmReview', () => reviews.confirm()),
    registerCommand('archls.showStaleDocs', () => showStaleDocs(running)),
    registerCommand('archls.createModel', () => createModel(running).catch(showFailure)),
    registerCommand('archls.addDiagram', () => insertDiagram(running).catch(showFailure)),
    registerCommand('archls.showLog', () => running.showLog()),
    registerCommand('archls.restart', () => running.start()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('archls.serverPath') && running.start()),
  );
  await running.start();
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}

function isActive(file: vscode.Uri): boolean {
  return file.toString() === vscode.window.activeTextEditor?.document.uri.toString();
}

/** A single stale doc is opened, since it is to be edited. */
function peek(uri: string, position: Position, locations: Location[], question?: Argument): Thenable<unknown> {
  if (question?.staleDocs && locations.length === 1 && locations[0]) {
    return open(locations[0]);
  }
  const at = new vscode.Position(position.line, position.character);
  return vscode.commands.executeCommand('editor.action.showReferences', vscode.Uri.parse(uri), at, locations.map(toLocation));
}
