// A log as it was when the server was asked about it. The lines in an answer hold for no other text.

import { createHash } from 'node:crypto';

import * as vscode from 'vscode';

export class LogState {
  readonly uri: vscode.Uri;
  private readonly digest: string;
  private readonly column: vscode.ViewColumn | undefined;

  constructor(document: vscode.TextDocument) {
    this.uri = document.uri;
    this.digest = digestOf(document);
    this.column = vscode.window.visibleTextEditors.find((each) => each.document === document)?.viewColumn;
  }

  /** Throws if its text is another by now. */
  async unchanged(): Promise<vscode.TextDocument> {
    const document = await vscode.workspace.openTextDocument(this.uri);
    if (digestOf(document) !== this.digest) throw new Error('The log has changed since. Run the command on it again.');
    return document;
  }

  /** A diff would take the place of a log that is only previewed. */
  async keepOpen(): Promise<void> {
    const editor = vscode.window.visibleTextEditors.find(({ document }) => document.uri.toString() === this.uri.toString());
    if (editor) await vscode.window.showTextDocument(editor.document, { viewColumn: editor.viewColumn, preview: false });
  }

  async reveal(line: number): Promise<void> {
    const document = await this.unchanged();
    const start = new vscode.Position(line, document.lineAt(line).firstNonWhitespaceCharacterIndex);
    await vscode.window.showTextDocument(document, { viewColumn: this.column, preview: false, selection: new vscode.Range(start, start) });
  }
}

function digestOf(document: vscode.TextDocument): string {
  return createHash('sha256').update(document.getText()).digest('hex');
}
