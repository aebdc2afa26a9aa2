// Shows two lined-up texts in the diff editor, as read-only documents.

import { randomUUID } from 'node:crypto';

import * as vscode from 'vscode';

import type { LogState } from './log-state';

export interface Pane {
  title: string;
  text: string;
  /** For each of its lines, the one in the log. Empty if it is of no log. */
  lines: (number | null)[];
}

export interface SideBySide {
  summary: string;
  before: Pane | null;
  after: Pane | null;
  /** The line of the later pane to start on. */
  focus: number;
}

const SCHEME = 'mie-changes';

export class Panes implements vscode.Disposable {
  private readonly shown = new Map<string, Pane & { log?: LogState }>();
  private readonly subscriptions = [
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      // The editor restores its tabs after a reload, but the texts are gone.
      provideTextDocumentContent: (uri) => this.shown.get(uri.toString())?.text ?? '; Show these changes again.\n',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.shown.delete(uri.toString())),
  ];

  /** False if there is no change to show. */
  async show({ before, after, focus }: SideBySide, source?: LogState): Promise<boolean> {
    if (!before || !after) return false;
    await source?.keepOpen();
    const log = before.lines.length + after.lines.length > 0 ? source : undefined;
    const start = new vscode.Position(focus, Math.max(0, after.text.split('\n')[focus]?.search(/\S/) ?? 0));
    const options: vscode.TextDocumentShowOptions = { selection: new vscode.Range(start, start) };
    await vscode.commands.executeCommand('vscode.diff', this.add(before, log), this.add(after, log), `${before.title} ↔ ${after.title}`, options);
    return true;
  }

  /** From the line at the cursor, on either side, to its op in the log. */
  async showInLog(): Promise<void> {
    const editor = vscode.window.activeTextEditor;
    const pane = editor && this.shown.get(editor.document.uri.toString());
    const line = pane?.lines.slice(0, (editor?.selection.active.line ?? 0) + 1).filter((each) => each !== null).at(-1);
    if (!pane?.log || line === undefined) throw new Error('This line is in no log.');
    await pane.log.reveal(line);
  }

  dispose(): void {
    for (const each of this.subscriptions) each.dispose();
  }

  private add(pane: Pane, log?: LogState): vscode.Uri {
    // Menus know the panes of a log by the end of their names.
    const path = `/${pane.title.replaceAll('/', '∕').replace(/\.mie$/, '')}${log ? '.mie.log' : '.mie'}`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path, query: randomUUID() });
    this.shown.set(uri.toString(), { ...pane, log });
    return uri;
  }
}
