// Snippets are whole lines, so only a line that holds nothing else offers them. That is why snippets.json gives
// each a `word`: the editor would offer one with a `prefix` anywhere, also after `%z =`.

import * as vscode from 'vscode';

import snippets from '../../snippets.json';
import { isContinuation, labelIndent } from './indentation';
import { linesOf, reindent } from './lines';

/** Not in snippets.json, whose snippets cannot take away the indentation before them. */
const BLOCK = {
  word: 'block',
  description: 'A block label with a parameter',
  body: ['^${1:name}(${2:%a}: ${3:i32}):', '\t$0'],
};

export function offerSnippets(document: vscode.TextDocument, position: vscode.Position): vscode.CompletionItem[] {
  const line = document.lineAt(position);
  const lineAt = linesOf(document);
  if (!/^\s*[a-z]*$/.test(line.text) || isContinuation(lineAt, position.line)) return [];

  const block = itemOf(BLOCK);
  block.additionalTextEdits = [reindent(line, labelIndent(lineAt, position.line))];
  return [...Object.values(snippets).map(itemOf), block];
}

function itemOf({ word, description, body }: typeof BLOCK): vscode.CompletionItem {
  const item = new vscode.CompletionItem(word, vscode.CompletionItemKind.Snippet);
  item.detail = description;
  item.insertText = new vscode.SnippetString(body.join('\n'));
  // After the server's items, whose sort texts are numbers.
  item.sortText = `snippet ${word}`;
  return item;
}
