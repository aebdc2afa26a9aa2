// The view that lists what a search found: the culprit, the witness, the suspects and the gaps.

import * as vscode from 'vscode';

export interface Entry {
  kind: 'culprit' | 'suspect' | 'error' | 'run' | 'note';
  text: string;
  /** In the log, from 0. */
  line: number | null;
  run: { function: string; arguments: string[] } | null;
}

const ICONS = { culprit: 'bug', suspect: 'question', error: 'error', run: 'debug-alt', note: 'info' };

export class ReportView implements vscode.TreeDataProvider<Entry>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView('mie.blameReport', { treeDataProvider: this });
  private entries: Entry[] = [];

  async show(logName: string, entries: Entry[]): Promise<void> {
    this.entries = entries;
    this.view.message = logName;
    this.changed.fire(undefined);
    await vscode.commands.executeCommand('setContext', 'mie.hasBlameReport', true);
    await vscode.commands.executeCommand('mie.blameReport.focus');
  }

  getChildren(parent?: Entry): Entry[] {
    return parent ? [] : this.entries;
  }

  getTreeItem(entry: Entry): vscode.TreeItem {
    const item = new vscode.TreeItem(entry.run ? `Debug ${entry.text}` : entry.text);
    item.iconPath = new vscode.ThemeIcon(ICONS[entry.kind]);
    item.tooltip = entry.text;
    if (entry.line !== null) item.command = { title: 'Open', command: 'mie.openBlameEntry', arguments: [entry] };
    return item;
  }

  dispose(): void {
    this.view.dispose();
  }
}
