// "Find the Pass at Fault": the search with its progress, and what each line of its report opens.

import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';

import * as vscode from 'vscode';
import { WorkDoneProgress } from 'vscode-languageclient/node';

import { activeEditor, ask, register, showChangesAt } from '../changes/commands';
import { LogState } from '../changes/log-state';
import type { Panes, SideBySide } from '../changes/panes';
import type { Target } from '../run/launcher';
import type { Server } from '../server/server';
import { type Entry, ReportView } from './report';

interface Answer {
  report: Entry[];
  changes: SideBySide | null;
}

export function registerBlame(server: Server, panes: Panes): vscode.Disposable {
  const view = new ReportView();
  const searched = new Set<string>();
  let last: (Answer & { log: LogState }) | undefined;

  /** A code lens passes a URI as text, and the palette nothing. */
  async function blame(uri: unknown): Promise<void> {
    const document = typeof uri === 'string' ? await vscode.workspace.openTextDocument(vscode.Uri.parse(uri)) : activeEditor().document;
    const key = document.uri.toString();
    if (searched.has(key)) return;
    searched.add(key);
    const log = new LogState(document);
    const answer = await search(server, log.uri).finally(() => searched.delete(key));
    if (answer === undefined) return;
    last = { ...answer, log };
    await view.show(posix.basename(log.uri.path), answer.report);
    if (answer.changes) await panes.show(answer.changes, log);
  }

  async function open(given: unknown): Promise<void> {
    const { kind, line, run } = given as Entry;
    if (last === undefined || line === null) return;
    const { log, changes } = last;
    const document = await log.unchanged();
    if (run) {
      const target: Target = { uri: log.uri.toString(), symbol: run.function, line, lastLine: line, parameters: [], arguments: run.arguments };
      await vscode.commands.executeCommand('mie.debug', target);
    } else if (kind === 'error') await log.reveal(line);
    else if (kind === 'culprit' && changes) await panes.show(changes, log);
    else await showChangesAt(server, panes, document, line);
  }

  return vscode.Disposable.from(view, register('mie.blame', blame), register('mie.openBlameEntry', open));
}

/** Undefined if the user cancels it. */
async function search(server: Server, uri: vscode.Uri): Promise<Answer | undefined> {
  const options = { location: vscode.ProgressLocation.Notification, title: 'Finding the pass at fault', cancellable: true };
  return vscode.window.withProgress(options, async (progress, cancel) => {
    const workDoneToken = randomUUID();
    let shown = 0;
    const client = server.status.kind === 'running' ? server.status.client : undefined;
    const listener = client?.onProgress(WorkDoneProgress.type, workDoneToken, (value) => {
      if (value.kind === 'end') return;
      const { message, percentage = shown } = value;
      progress.report({ message, increment: percentage - shown });
      shown = percentage;
    });
    try {
      const answer = await ask<Answer>(server, 'mie/blame', uri, { workDoneToken }, cancel);
      return cancel.isCancellationRequested ? undefined : answer;
    } catch (error) {
      if (cancel.isCancellationRequested) return undefined;
      throw error;
    } finally {
      listener?.dispose();
    }
  });
}
