// The aids to typing that the protocol has no place for.

import * as vscode from 'vscode';

import { continuationIndent, isContinuation } from './indentation';
import { linesOf, reindent } from './lines';
import { registerPlaceholderAids } from './placeholders';
import { offerSnippets } from './snippets';

export function registerTypingAids(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider('mie', { provideCompletionItems: offerSnippets }),
    vscode.languages.registerOnTypeFormattingEditProvider('mie', { provideOnTypeFormattingEdits: indentSuccessor }, ':'),
    registerPlaceholderAids(),
  );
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
