import * as vscode from 'vscode';
import type { Location, Position } from 'vscode-languageclient';
import { DriftView } from './drift';
import { GraphView } from './graph';
import { ImpactView } from './impact';
import type { Argument } from './protocol';
import { RelatedView } from './related';
import { Reviews } from './review';
import { Server, toLocation } from './server';
import { showStaleDocs, StatusItem } from './status';

let server: Server | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const running = new Server(context);
  server = running;
  const status = new StatusItem(running);
  const graph = new GraphView(running, context.extensionUri);
  const impact = new ImpactView(running);
  const reviews = new Reviews(running);
  const drift = new DriftView(running);
  const restart = (): Promise<void> => {
    status.reset();
    return running.start();
  };
  context.subscriptions.push(
    running,
    status,
    graph,
    impact,
    reviews,
    drift,
    new RelatedView(running),
    vscode.commands.registerCommand('archls.showDependents', async (uri: string, position: Position, locations: Location[], question?: Argument) =>
      peek(uri, position, question ? await running.ask('archls.dependents', question) : locations)),
    vscode.commands.registerCommand('archls.showDrift', (section: Argument) => drift.show(section)),
    vscode.commands.registerCommand('archls.showBlastRadius', (file?: unknown) => graph.show(file instanceof vscode.Uri ? file : undefined)),
    vscode.commands.registerCommand('archls.showImpact', () => impact.show()),
    vscode.commands.registerCommand('archls.showImpactSince', () => impact.showSince()),
    vscode.commands.registerCommand('archls.refreshImpact', () => impact.refresh()),
    vscode.commands.registerCommand('archls.reviewDoc', (doc?: vscode.Uri) => reviews.begin(doc ?? vscode.window.activeTextEditor?.document.uri)),
    vscode.commands.registerCommand('archls.confirmReview', () => reviews.confirm()),
    vscode.commands.registerCommand('archls.showStaleDocs', () => showStaleDocs(running)),
    vscode.commands.registerCommand('archls.restart', restart),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('archls.serverPath') && restart()),
  );
  await running.start();
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}

function peek(uri: string, position: Position, locations: Location[]): Thenable<unknown> {
  const at = new vscode.Position(position.line, position.character);
  return vscode.commands.executeCommand('editor.action.showReferences', vscode.Uri.parse(uri), at, locations.map(toLocation));
}
