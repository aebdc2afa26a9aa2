// Lets the rules of indentation read and change a document.

import * as vscode from 'vscode';

import type { LineAt } from './indentation';

export function reindent(line: vscode.TextLine, indent: string): vscode.TextEdit {
  const { start } = line.range;
  return vscode.TextEdit.replace(new vscode.Range(start, start.translate(0, line.firstNonWhitespaceCharacterIndex)), indent);
}

export function linesOf(document: vscode.TextDocument): LineAt {
  return (line) => document.lineAt(line).text;
}
