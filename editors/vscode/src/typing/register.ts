// Puts lines that start with `^` at the right depth. None of it needs the server.

import * as vscode from 'vscode';

import { continuationIndent, isContinuation, labelIndent, type LineAt } from './indentation';

export function registerTypingAids(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider('mie', { provideCompletionItems: offerBlock }),
    vscode.languages.registerOnTypeFormattingEditProvider('mie', { provideOnTypeFormattingEdits: indentSuccessor }, ':'),
  );
}

/** The `block` snippet. One in snippets.json could not take away the indentation before it. */
function offerBlock(document: vscode.TextDocument, position: vscode.Position): vscode.CompletionItem[] {
  const line = document.lineAt(position);
  const lineAt = linesOf(document);
  if (!/^\s*[a-z]*$/.test(line.text) || isContinuation(lineAt, position.line)) return [];

  const item = new vscode.CompletionItem({ label: 'block', description: 'Block' }, vscode.CompletionItemKind.Snippet);
  item.detail = 'A block label with a parameter';
  item.insertText = new vscode.SnippetString('^${1:name}(%${2:a}: ${3:i32}):\n\t$0');
  item.additionalTextEdits = [reindent(line, labelIndent(lineAt, position.line))];
  return [item];
}

/** Up to its colon, the successor `^next:(%a: i32)` looks like a label, and the editor has outdented it as one. */
function indentSuccessor(
  document: vscode.TextDocument,
  position: vscode.Position,
  _character: string,
  { insertSpaces, tabSize }: vscode.FormattingOptions,
): vscode.TextEdit[] {
  const line = document.lineAt(position);
  const lineAt = linesOf(document);
  if (!/^\s*\^/.test(line.text) || !isContinuation(lineAt, position.line)) return [];

  const indent = continuationIndent(lineAt, position.line, insertSpaces ? ' '.repeat(tabSize) : '\t');
  return line.firstNonWhitespaceCharacterIndex < indent.length ? [reindent(line, indent)] : [];
}

function reindent(line: vscode.TextLine, indent: string): vscode.TextEdit {
  const { start } = line.range;
  return vscode.TextEdit.replace(new vscode.Range(start, start.translate(0, line.firstNonWhitespaceCharacterIndex)), indent);
}

function linesOf(document: vscode.TextDocument): LineAt {
  return (line) => document.lineAt(line).text;
}
