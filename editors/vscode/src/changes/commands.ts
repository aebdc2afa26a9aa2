// The commands that show what changed: in a pass log, and against a file on the disk.

import * as vscode from 'vscode';
import { CancellationToken } from 'vscode-languageclient/node';

import { messageOf } from '../errors';
import type { Server } from '../server/server';
import { LogState } from './log-state';
import type { Panes, SideBySide } from './panes';

interface Jump {
  /** It counts from 0. */
  line: number | null;
  message: string;
}

const STATUS_MS = 8000;

export function registerChangeCommands(server: Server, panes: Panes): vscode.Disposable {
  /** A code lens passes a URI as text and a line, and the palette nothing. */
  async function showChanges(uri: unknown, line: unknown): Promise<void> {
    if (typeof uri === 'string') return showChangesAt(server, panes, await vscode.workspace.openTextDocument(vscode.Uri.parse(uri)), Number(line));
    const { document, selection } = activeEditor();
    return showChangesAt(server, panes, document, selection.active.line);
  }

  async function compare(uri: vscode.Uri, file: vscode.Uri): Promise<void> {
    const changes = await comparing(ask<SideBySide>(server, 'mie/compare', uri, { file: { uri: file.toString() } }));
    if (!(await panes.show(changes))) tell(changes.summary);
  }

  async function jump(direction: 'next' | 'previous'): Promise<void> {
    const editor = activeEditor();
    const params = { line: editor.selection.active.line, direction };
    const { line, message } = await comparing(ask<Jump>(server, 'mie/changedDump', editor.document.uri, params));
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
    if (file) await compare(uri, file);
  }

  async function compareWithSaved(): Promise<void> {
    const { uri, isUntitled } = activeEditor().document;
    if (isUntitled) throw new Error('This text has not been saved yet.');
    await compare(uri, uri);
  }

  return vscode.Disposable.from(
    register('mie.showChanges', showChanges),
    register('mie.showInLog', () => panes.showInLog()),
    register('mie.nextChangedDump', () => jump('next')),
    register('mie.previousChangedDump', () => jump('previous')),
    register('mie.compareWithFile', compareWithFile),
    register('mie.compareWithSaved', compareWithSaved),
  );
}

export async function showChangesAt(server: Server, panes: Panes, document: vscode.TextDocument, line: number): Promise<void> {
  const log = new LogState(document);
  const changes = await comparing(ask<SideBySide>(server, 'mie/changes', document.uri, { line }));
  if (!(await panes.show(changes, log))) tell(changes.summary);
}

export async function ask<Answer>({ status }: Server, method: string, uri: vscode.Uri, params: object, cancel?: vscode.CancellationToken): Promise<Answer> {
  if (status.kind !== 'running') throw new Error('The Mie language server is not running.');
  const request = { textDocument: { uri: uri.toString() }, ...params };
  // The library would take an undefined token for a second parameter.
  const answer = await status.client.sendRequest<Answer | null>(method, request, cancel ?? CancellationToken.None);
  if (answer === null) throw new Error('The language server reads only local and untitled files.');
  return answer;
}

async function comparing<Answer>(request: Promise<Answer>): Promise<Answer> {
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title: 'Comparing' }, () => request);
}

export function register(id: string, run: (uri: unknown, line: unknown) => Promise<void>): vscode.Disposable {
  return vscode.commands.registerCommand(id, (uri: unknown, line: unknown) =>
    run(uri, line).catch((error: unknown) => tell(messageOf(error))),
  );
}

export function activeEditor(): vscode.TextEditor {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== 'mie') throw new Error('Open a Mie file first.');
  return editor;
}

/** The message may hold the user's text, and a notification makes a link of `[a](b)`. */
function tell(message: string): void {
  void vscode.window.showInformationMessage(`Mie: ${message.replaceAll('](', '] (')}`);
}
