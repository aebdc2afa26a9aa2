// Shows the server's status while a Mie file is active, and mistakes in settings or dialects until they are mended.

import * as vscode from 'vscode';

import { ADVICE } from './problems';
import type { Server } from './server';

const MOST_IN_TOOLTIP = 10;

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
      vscode.languages.onDidChangeDiagnostics(({ uris }) => {
        if (uris.some(isToml)) update();
      }),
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
    const mistakes = status.kind === 'running' ? configErrors(status.client.diagnostics) : [];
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
    if (mistakes.length > 0) {
      item.text = `$(error) mie-lsp: ${mistakes.length} config ${mistakes.length === 1 ? 'error' : 'errors'}`;
      item.tooltip = mistakes.slice(0, MOST_IN_TOOLTIP).join('\n');
      item.command = 'workbench.panel.markers.view.focus';
      item.backgroundColor = new vscode.ThemeColor('statusBarItem.errorBackground');
    }
    if (mistakes.length > 0 || vscode.window.activeTextEditor?.document.languageId === 'mie') item.show();
    else item.hide();
  }
}

/** A line for each mistake in `mie.toml` or a dialect file. */
function configErrors(collection: vscode.DiagnosticCollection | undefined): string[] {
  return [...(collection ?? [])]
    .filter(([uri]) => isToml(uri))
    .flatMap(([uri, diagnostics]) =>
      diagnostics.map(({ range, message }) => `${vscode.workspace.asRelativePath(uri)}:${range.start.line + 1}: ${message}`),
    );
}

function isToml(uri: vscode.Uri): boolean {
  return uri.path.endsWith('.toml');
}
