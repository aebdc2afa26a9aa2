// The notification that says why there is no server, for as long as that is so.

import * as vscode from 'vscode';

import { ADVICE, type Problem, type Remedy } from './problems';
import type { Server, Status } from './server';

export class ProblemNotice implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private told: Status | undefined;
  private close: (() => void) | undefined;

  constructor(private readonly server: Server) {
    const update = () => this.update();
    this.subscriptions = vscode.Disposable.from(server.onDidChangeStatus(update), vscode.workspace.onDidOpenTextDocument(update));
  }

  dispose(): void {
    this.subscriptions.dispose();
    this.close?.();
  }

  private update(): void {
    const { status } = this.server;
    if (status === this.told) return;
    this.close?.();
    // A workspace that merely holds a Mie file is no reason to interrupt.
    if (status.kind !== 'stopped' || !vscode.workspace.textDocuments.some(({ languageId }) => languageId === 'mie')) return;
    this.told = status;
    this.show(status.problem);
  }

  /** As progress, the only notification that an extension can take back. That has links in place of buttons. */
  private show(problem: Problem): void {
    const { message, remedies } = ADVICE[problem];
    const links = remedies.map((remedy) => `[${remedy}](command:${commandOf(remedy)})`);
    const closed = new Promise<void>((resolve) => (this.close = resolve));
    void vscode.window.withProgress(
      { location: vscode.ProgressLocation.Notification, title: `${message} ${links.join(' · ')}`, cancellable: true },
      (progress) => {
        // A full bar stands still.
        progress.report({ increment: 100 });
        return closed;
      },
    );
  }
}

function commandOf(remedy: Remedy): string {
  switch (remedy) {
    case 'Try Again':
      return 'mie.restartServer';
    case 'Show Log':
      return 'mie.showLog';
    case 'Manage Trust':
      return 'workbench.trust.manage';
    case 'Open Setting':
      return `${settingsCommand()}?${encodeURIComponent(JSON.stringify([{ query: 'mie.server.path' }]))}`;
  }
}

/** Opens the tab whose value counts. In a remote window, the User tab has no setting of a machine. */
function settingsCommand(): string {
  if (vscode.workspace.getConfiguration('mie').inspect('server.path')?.workspaceValue !== undefined) {
    return 'workbench.action.openWorkspaceSettings';
  }
  return vscode.env.remoteName === undefined ? 'workbench.action.openSettings' : 'workbench.action.openRemoteSettings';
}
