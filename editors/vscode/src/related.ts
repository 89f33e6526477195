import * as vscode from 'vscode';
import type { Answers, Item } from './protocol';
import { type Server, toLocation } from './server';

interface Group {
  title: string;
  items: Item[];
  /** A dependent opens at its import line, anything else where it is declared. */
  atEdge?: boolean;
}

type Row = Group | { item: Item; group: Group };

/** The side view: dependents, dependencies and docs of the current file. */
export class RelatedView implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView('archls.related', { treeDataProvider: this });
  private readonly listeners: vscode.Disposable[];
  private file = vscode.window.activeTextEditor?.document.uri;

  constructor(private readonly server: Server) {
    this.listeners = [
      server.onStatus(() => this.changed.fire(undefined)),
      server.onStop(() => this.changed.fire(undefined)),
      vscode.window.tabGroups.onDidChangeTabs(({ closed }) => {
        if (closed.length > 0 && this.file && !isOpen(this.file)) {
          this.file = undefined;
          this.changed.fire(undefined);
        }
      }),
      vscode.window.onDidChangeActiveTextEditor((editor) => {
        // The view stays as it is while the focus is on a graph or a diff.
        if (editor?.document.uri.scheme === 'file' && isOpen(editor.document.uri)) {
          this.file = editor.document.uri;
          this.changed.fire(undefined);
        }
      }),
    ];
  }

  async getChildren(row?: Row): Promise<Row[]> {
    if (row) {
      return 'items' in row ? row.items.map((item) => ({ item, group: row })) : [];
    }
    let overview: Answers['archls.overview'] | undefined;
    if (this.file) {
      overview = await this.server.ask('archls.overview', { uri: this.file.toString() }).catch(() => undefined); // not a file of the index
    }
    this.view.description = overview?.target.label;
    if (!overview) {
      return [];
    }
    if (overview.target.kind === 'doc') {
      return [
        { title: 'Linked from', items: overview.dependents, atEdge: true },
        { title: 'Refers to', items: overview.dependencies },
      ];
    }
    return [
      { title: 'Dependents', items: overview.dependents, atEdge: true },
      { title: 'Dependencies', items: overview.dependencies },
      { title: 'Docs', items: overview.docs },
    ];
  }

  getTreeItem(row: Row): vscode.TreeItem {
    if ('items' in row) {
      const { None, Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
      const count = row.items.length;
      const group = new vscode.TreeItem(row.title, count === 0 ? None : count > 8 ? Collapsed : Expanded);
      group.description = String(count);
      return group;
    }
    const { item, group } = row;
    const { uri, range } = toLocation((group.atEdge && item.edge) || item.location);
    const entry = new vscode.TreeItem(item.label);
    const isStale = item.verdict === 'stale' || item.verdict === 'missing';
    if (isStale) {
      entry.iconPath = new vscode.ThemeIcon('warning', new vscode.ThemeColor('list.warningForeground'));
    } else if (item.id === item.target) {
      entry.iconPath = new vscode.ThemeIcon('symbol-module');
    } else {
      entry.resourceUri = uri;
      entry.iconPath = vscode.ThemeIcon.File;
    }
    const remark = item.verdict ?? item.edgeKind ?? '';
    entry.description = ['ok', 'value', 'depends_on'].includes(remark) ? undefined : remark;
    entry.tooltip = [item.id, item.reason].filter(Boolean).join('\n');
    entry.command = { title: 'Open', command: 'vscode.open', arguments: [uri, { selection: range }] };
    return entry;
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.changed, ...this.listeners).dispose();
  }
}

function isOpen(file: vscode.Uri): boolean {
  const tabs = vscode.window.tabGroups.all.flatMap((group) => group.tabs);
  return tabs.some(({ input }) => {
    const shown = input instanceof vscode.TabInputTextDiff ? input.modified : input instanceof vscode.TabInputText ? input.uri : undefined;
    return shown?.toString() === file.toString();
  });
}
