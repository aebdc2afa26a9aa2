// Shows the server's status in the status bar while a Mie file is active.

import * as vscode from 'vscode';

import { ADVICE } from './problems';
import type { Server } from './server';

export class StatusItem implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem('server', vscode.StatusBarAlignment.Right);
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.item.name = 'Mie Language Server';
    const update = () => this.update();
    this.subscriptions = vscode.Disposable.from(
      this.item,
      server.onDidChangeStatus(update),
      vscode.window.onDidChangeActiveTextEditor(update),
      // A change of language closes and reopens the document.
      vscode.workspace.onDidOpenTextDocument(update),
    );
    update();
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private update(): void {
    const { item } = this;
    const { status } = this.server;
    item.command = 'mie.showLog';
    item.backgroundColor = undefined;
    switch (status.kind) {
      case 'starting':
        item.text = '$(loading~spin) mie-lsp';
        item.tooltip = 'Starting';
        break;
      case 'running':
        item.text = '$(check) mie-lsp';
        item.tooltip = `Running ${status.executable} ${status.client.initializeResult?.serverInfo?.version ?? ''}`;
        break;
      case 'stopped':
        item.text = '$(warning) mie-lsp';
        item.tooltip = ADVICE[status.problem].message;
        item.command = 'mie.restartServer';
        item.backgroundColor = new vscode.ThemeColor('statusBarItem.warningBackground');
    }
    if (vscode.window.activeTextEditor?.document.languageId === 'mie') item.show();
    else item.hide();
  }
}
