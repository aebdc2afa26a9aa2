// Help in the placeholders of an op's form. The key bindings of package.json call on it.

import * as vscode from 'vscode';

import { codeOf } from './indentation';

const TYPE_PLACEHOLDER = /(?<![\w%$^@!#.-])T(?![\w.-])/g;

export function registerPlaceholderAids(): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider('mie', { provideCompletionItems: offerForSelection }),
    vscode.commands.registerCommand('mie.fillSelectedType', fillSelectedType),
    vscode.commands.registerCommand('mie.fillTypesAbove', fillTypesAbove),
    trackEnterTarget(),
  );
}

/** The cursor is at the end of an untouched placeholder, where the server would take it for a typed word. */
async function offerForSelection(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.CompletionList> {
  const editor = vscode.window.activeTextEditor;
  const selection = editor?.document === document ? editor.selection : undefined;
  if (!selection?.end.isEqual(position) || selection.isEmpty || !selection.isSingleLine) return new vscode.CompletionList();

  const filterText = document.getText(selection);
  const items = (await itemsAt(document, selection.start)).map(({ label, kind, detail, documentation, insertText, sortText }) => {
    const item = new vscode.CompletionItem(label, kind);
    return Object.assign(item, { detail, documentation, insertText, sortText, filterText, range: selection });
  });
  return new vscode.CompletionList(items, true);
}

/** The type stays selected, so that what the user types replaces it as it would have replaced `T`. */
async function fillSelectedType(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.getText(editor.selection) !== 'T') return;

  const { document, selections } = editor;
  const { version } = document;
  const type = await certainType(document, editor.selection.start);
  if (type === undefined || document.version !== version) return;
  await editor.edit((edit) => {
    for (const selection of selections) edit.replace(selection, type);
  });
}

/** Fills in the op that Enter has just left. The user may be typing below it meanwhile. */
async function fillTypesAbove(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (editor === undefined || editor.selection.active.line === 0) return;

  const { document } = editor;
  const line = editor.selection.active.line - 1;
  const { text, range: whole } = document.lineAt(line);
  const fills: vscode.TextEdit[] = [];
  for (const { index } of text.matchAll(TYPE_PLACEHOLDER)) {
    const range = new vscode.Range(line, index, line, index + 1);
    const type = await certainType(document, range.start);
    if (type !== undefined) fills.push(vscode.TextEdit.replace(range, type));
  }
  // The editor refuses an edit that crosses a keystroke.
  while (fills.length > 0 && editor === vscode.window.activeTextEditor && document.getText(whole) === text) {
    const { version } = document;
    const isDone = await editor.edit((edit) => {
      for (const { range, newText } of fills) edit.replace(range, newText);
    });
    if (isDone || document.version === version) return;
  }
}

/** The server preselects a type only if the op's rules allow no other. */
async function certainType(document: vscode.TextDocument, position: vscode.Position): Promise<string | undefined> {
  const items = await itemsAt(document, position);
  const text = items.find((item) => item.preselect && item.kind === vscode.CompletionItemKind.Class)?.insertText;
  return typeof text === 'string' ? text : undefined;
}

async function itemsAt(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.CompletionItem[]> {
  const command = 'vscode.executeCompletionItemProvider';
  const { items } = await vscode.commands.executeCommand<vscode.CompletionList>(command, document.uri, position);
  return items.filter((item) => item.kind !== vscode.CompletionItemKind.Snippet);
}

/** Enter runs the editor's own commands, chosen by this key. One of ours would run after the next keystrokes. */
function trackEnterTarget(): vscode.Disposable {
  let current: EnterTarget | undefined;
  return vscode.window.onDidChangeTextEditorSelection(({ textEditor: { document, selection } }) => {
    if (document.languageId !== 'mie') return;
    const target = enterTarget(document, selection.active);
    if (target !== current) void vscode.commands.executeCommand('setContext', 'mie.enterTarget', target);
    current = target;
  });
}

type EnterTarget = 'continuation' | 'emptyBody' | 'newLine';

function enterTarget(document: vscode.TextDocument, { line, character }: vscode.Position): EnterTarget {
  const { text } = document.lineAt(line);
  if (codeOf(text.slice(0, character)).endsWith('\\')) return 'continuation';
  const isNextEmpty = line + 1 < document.lineCount && document.lineAt(line + 1).isEmptyOrWhitespace;
  return /[{:]$/.test(codeOf(text)) && isNextEmpty ? 'emptyBody' : 'newLine';
}
