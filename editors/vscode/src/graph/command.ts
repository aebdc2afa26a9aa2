// The command `mie.showGraph`, which opens the one graph panel or points it at another graph.

import * as vscode from 'vscode';

import type { Server } from '../server/server';
import { GraphPanel } from './panel';

export class GraphCommand implements vscode.Disposable {
  private panel: GraphPanel | undefined;

  constructor(
    private readonly server: Server,
    private readonly extensionUri: vscode.Uri,
  ) {}

  /** A code lens passes a URI as text and a line, the title bar a `Uri`, and the palette nothing. */
  async run(uri: unknown, line: unknown): Promise<void> {
    const editor = await editorOf(typeof uri === 'string' ? vscode.Uri.parse(uri) : uri);
    if (editor?.document.languageId !== 'mie') {
      void vscode.window.showInformationMessage('Open a Mie file to see its graph.');
      return;
    }
    const { document, selection, viewColumn } = editor;
    const wanted = typeof line === 'number' ? line : selection.active.line;
    this.panel ??= new GraphPanel(this.server, this.extensionUri, () => (this.panel = undefined));
    this.panel.show(document, Math.max(0, Math.min(wanted, document.lineCount - 1)), viewColumn);
  }

  dispose(): void {
    this.panel?.dispose();
  }
}

async function editorOf(uri: unknown): Promise<vscode.TextEditor | undefined> {
  const active = vscode.window.activeTextEditor;
  if (!(uri instanceof vscode.Uri)) return active;
  const editors = [active, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.toString() === uri.toString()) ?? vscode.window.showTextDocument(uri);
}
