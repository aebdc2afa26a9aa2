// The commands that show what changed: in a pass log, and against a file on the disk.

import * as vscode from 'vscode';

import { messageOf } from '../errors';
import type { Server } from '../server/server';
import { type Pane, Panes } from './panes';

interface SideBySide {
  summary: string;
  before: Pane | null;
  after: Pane | null;
}

interface Jump {
  /** It counts from 0. */
  line: number | null;
  message: string;
}

const STATUS_MS = 8000;

export function registerChangeCommands(server: Server): vscode.Disposable {
  const panes = new Panes();

  async function ask<Answer>(method: string, uri: vscode.Uri, params: object): Promise<Answer> {
    const { status } = server;
    if (status.kind !== 'running') throw new Error('The Mie language server is not running.');
    const request = status.client.sendRequest<Answer | null>(method, { textDocument: { uri: uri.toString() }, ...params });
    const answer = await vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: 'Comparing' }, () => request);
    if (answer === null) throw new Error('The language server reads only local and untitled files.');
    return answer;
  }

  async function show(method: string, uri: vscode.Uri, params: object): Promise<void> {
    const { summary, before, after } = await ask<SideBySide>(method, uri, params);
    if (before && after) await panes.show(before, after);
    else tell(summary);
  }

  /** A code lens passes a URI as text and a line, and the palette nothing. */
  async function showChanges(uri: unknown, line: unknown): Promise<void> {
    if (typeof uri === 'string') return show('mie/changes', vscode.Uri.parse(uri), { line });
    const { document, selection } = activeEditor();
    return show('mie/changes', document.uri, { line: selection.active.line });
  }

  async function jump(direction: 'next' | 'previous'): Promise<void> {
    const editor = activeEditor();
    const params = { line: editor.selection.active.line, direction };
    const { line, message } = await ask<Jump>('mie/changedDump', editor.document.uri, params);
    if (line === null) {
      tell(message);
      return;
    }
    const target = editor.document.lineAt(Math.min(line, editor.document.lineCount - 1));
    const position = new vscode.Position(target.lineNumber, target.firstNonWhitespaceCharacterIndex);
    editor.selection = new vscode.Selection(position, position);
    editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenter);
    vscode.window.setStatusBarMessage(message.replaceAll('$(', '\\$('), STATUS_MS);
  }

  async function compareWithFile(): Promise<void> {
    const { uri } = activeEditor().document;
    const defaultUri = uri.scheme === 'file' ? vscode.Uri.joinPath(uri, '..') : undefined;
    const [file] = (await vscode.window.showOpenDialog({ defaultUri, title: 'The earlier version', openLabel: 'Compare' })) ?? [];
    if (file) await show('mie/compare', uri, { file: { uri: file.toString() } });
  }

  async function compareWithSaved(): Promise<void> {
    const { uri, isUntitled } = activeEditor().document;
    if (isUntitled) throw new Error('This text has not been saved yet.');
    await show('mie/compare', uri, { file: { uri: uri.toString() } });
  }

  return vscode.Disposable.from(
    panes,
    register('mie.showChanges', showChanges),
    register('mie.nextChangedDump', () => jump('next')),
    register('mie.previousChangedDump', () => jump('previous')),
    register('mie.compareWithFile', compareWithFile),
    register('mie.compareWithSaved', compareWithSaved),
  );
}

function register(id: string, run: (uri: unknown, line: unknown) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(id, (uri: unknown, line: unknown) =>
    run(uri, line).catch((error: unknown) => tell(messageOf(error))),
  );
}

function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== 'mie') throw new Error('Open a Mie file first.');
  return editor;
}

/** The message may hold the user's text, and a notification makes a link of `[a](b)`. */
function tell(message: string): void {
  void vscode.window.showInformationMessage(`Mie: ${message.replaceAll('](', '] (')}`);
}
