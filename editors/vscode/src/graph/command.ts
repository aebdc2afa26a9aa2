// The command `mie.showGraph`, which opens the one graph panel or points it at another graph.
// It also brings the panel back after a reload of the window.

import * as vscode from 'vscode';

import type { Server } from '../server/server';
import type { Place } from './messages';
import { GraphPanel } from './panel';

export class GraphCommand implements vscode.WebviewPanelSerializer<Place | undefined> {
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
    const beside = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    this.panel ??= this.adopt(vscode.window.createWebviewPanel('mie.graph', 'Graph', beside, { retainContextWhenHidden: true }));
    this.panel.show(document, wanted, viewColumn);
  }

  async deserializeWebviewPanel(restored: vscode.WebviewPanel, place: Place | undefined): Promise<void> {
    const document = place && (await vscode.workspace.openTextDocument(vscode.Uri.parse(place.uri)).then(undefined, () => undefined));
    // The file may be gone. A hidden panel is restored only when shown, and by then there may be another.
    if (!place || !document || this.panel) {
      restored.dispose();
      return;
    }
    this.panel = this.adopt(restored);
    this.panel.show(document, place.line, place.column);
  }

  private adopt(panel: vscode.WebviewPanel): GraphPanel {
    return new GraphPanel(panel, this.server, this.extensionUri, () => (this.panel = undefined));
  }
}

async function editorOf(uri: unknown): Promise<vscode.TextEditor | undefined> {
  const active = vscode.window.activeTextEditor;
  if (!(uri instanceof vscode.Uri)) return active;
  const editors = [active, ...vscode.window.visibleTextEditors];
  return editors.find((editor) => editor?.document.uri.toString() === uri.toString()) ?? vscode.window.showTextDocument(uri);
}
