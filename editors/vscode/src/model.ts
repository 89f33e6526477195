import * as vscode from 'vscode';
import { chooseFolder, type Server } from './server';

/** Writes the model that `archls init` would, as an edit that can be undone, and opens it. */
export async function createModel(server: Server): Promise<void> {
  const folder = await chooseFolder();
  if (!folder) {
    return;
  }
  const draft = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'archls: drafting a model' },
    () => server.ask('archls.draftModel', { uri: folder.uri.toString() }),
  );
  const file = vscode.Uri.parse(draft.uri);
  const edit = new vscode.WorkspaceEdit();
  edit.createFile(file, { contents: Buffer.from(draft.text) });
  if (await vscode.workspace.applyEdit(edit)) {
    await vscode.window.showTextDocument(file);
  }
}

export async function insertDiagram(server: Server): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor) {
    await server.ask('archls.insertDiagram', { uri: editor.document.uri.toString(), position: { line: editor.selection.active.line, character: 0 } });
  }
}
