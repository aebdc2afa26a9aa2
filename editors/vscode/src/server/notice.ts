// The notifications that say why there is no server, or that it is old.

import * as vscode from 'vscode';

import { ADVICE, type Problem, type Remedy } from './problems';
import type { Server, Status } from './server';
import { ageWarning } from './version';

const TOLD_OLD = 'toldOldServer';

export class ProblemNotice implements vscode.Disposable {
  private readonly subscriptions: vscode.Disposable;
  private told: Status | undefined;
  private openNotices = 0;

  constructor(
    private readonly server: Server,
    private readonly context: vscode.ExtensionContext,
  ) {
    const update = () => this.update();
    this.subscriptions = vscode.Disposable.from(server.onDidChangeStatus(update), vscode.workspace.onDidOpenTextDocument(update));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private update(): void {
    const { status } = this.server;
    // A workspace that merely holds a Mie file is no reason to interrupt.
    if (status === this.told || !vscode.workspace.textDocuments.some(({ languageId }) => languageId === 'mie')) return;
    this.told = status;
    if (status.kind === 'stopped') void this.showProblem(status.problem);
    if (status.kind !== 'running') return;
    // An extension cannot take back a notification that has buttons, but it can put it out of sight.
    if (this.openNotices > 0) void vscode.commands.executeCommand('notifications.hideToasts');
    this.openNotices = 0;
    void this.showAge(status.client.initializeResult?.serverInfo?.version);
  }

  private async showProblem(problem: Problem): Promise<void> {
    const { message, remedies } = ADVICE[problem];
    this.openNotices++;
    const remedy = await vscode.window.showErrorMessage(message, ...remedies);
    this.openNotices = Math.max(0, this.openNotices - 1);
    if (remedy !== undefined) await vscode.commands.executeCommand(...commandOf(remedy));
  }

  /** Once for each workspace and pair of versions, since a user may keep an old server on purpose. */
  private async showAge(version: string | undefined): Promise<void> {
    const { extension, workspaceState } = this.context;
    const ours = (extension.packageJSON as { version: string }).version;
    const warning = ageWarning(version, ours);
    if (warning === undefined || workspaceState.get(TOLD_OLD) === `${version} ${ours}`) return;
    await workspaceState.update(TOLD_OLD, `${version} ${ours}`);
    await vscode.window.showWarningMessage(warning);
  }
}

function commandOf(remedy: Remedy): [string, ...unknown[]] {
  switch (remedy) {
    case 'Try Again':
      return ['mie.restartServer'];
    case 'Show Log':
      return ['mie.showLog'];
    case 'Manage Trust':
      return ['workbench.trust.manage'];
    case 'Open Setting':
      return [settingsCommand(), { query: 'mie.server.path' }];
  }
}

/** Opens the tab whose value counts. In a remote window, the User tab has no setting of a machine. */
function settingsCommand(): string {
  if (vscode.workspace.getConfiguration('mie').inspect('server.path')?.workspaceValue !== undefined) {
    return 'workbench.action.openWorkspaceSettings';
  }
  return vscode.env.remoteName === undefined ? 'workbench.action.openSettings' : 'workbench.action.openRemoteSettings';
}
