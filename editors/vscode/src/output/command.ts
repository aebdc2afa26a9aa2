// "Show Output": picks one of the project's pipelines, and opens its pane beside the text.

import * as vscode from 'vscode';

import { messageOf } from '../errors';
import type { Server } from '../server/server';
import { showRefusal } from '../server/trust';
import { OutputPanes, paneUri } from './panes';

interface Pipeline {
  name: string;
  command: string;
}

export function registerOutput(server: Server): vscode.Disposable {
  return vscode.Disposable.from(
    new OutputPanes(server),
    vscode.commands.registerCommand('mie.showOutput', () =>
      showOutput(server).catch((error: unknown) => void showRefusal(`Mie: ${messageOf(error)}`)),
    ),
  );
}

async function showOutput({ status }: Server): Promise<void> {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== 'mie') throw new Error('Open a Mie file first.');
  if (status.kind !== 'running') throw new Error('The Mie language server is not running.');
  const params = { textDocument: { uri: document.uri.toString() } };
  const pipelines = await status.client.sendRequest<Pipeline[] | null>('mie/pipelines', params);
  if (pipelines === null) throw new Error('The language server reads only local and untitled files.');

  const items = pipelines.map(({ name, command }) => ({ label: name, description: command }));
  const picked = items.length === 1 ? items[0] : await vscode.window.showQuickPick(items, { placeHolder: 'Pipeline' });
  if (picked === undefined) return;
  const options = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true, preview: false };
  await vscode.window.showTextDocument(paneUri(document.uri, picked.label), options);
}
