// Read-only documents that the server keeps filled with what a pipeline prints.

import * as vscode from 'vscode';

import type { Server } from '../server/server';

export const OUTPUT_SCHEME = 'mie-output';

/** As if beside the input, whose project it then has. The query says what it shows. */
export function paneUri(input: vscode.Uri, pipeline: string): vscode.Uri {
  const path = `${input.path.replace(/\.mie$/, '')}.${pipeline.replaceAll('/', '∕')}.mie`;
  return vscode.Uri.from({ scheme: OUTPUT_SCHEME, path, query: JSON.stringify([input.toString(), pipeline]) });
}

export class OutputPanes implements vscode.TextDocumentContentProvider, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly texts = new Map<string, string>();
  /** Those that the running server has been asked to fill. */
  private live = new Set<string>();
  private readonly subscriptions: vscode.Disposable;

  constructor(private readonly server: Server) {
    this.subscriptions = vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(OUTPUT_SCHEME, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
      vscode.window.onDidChangeVisibleTextEditors(() => this.fillVisible()),
      server.onDidChangeStatus(() => this.connect()),
    );
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    return this.texts.get(uri.toString()) ?? '; waiting for the language server\n';
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  private connect(): void {
    const { status } = this.server;
    this.live.clear();
    if (status.kind !== 'running') return;
    status.client.onNotification('mie/output', ({ uri, text }: { uri: string; text: string }) => {
      this.texts.set(uri, text);
      this.changed.fire(vscode.Uri.parse(uri));
    });
    this.fillVisible();
  }

  /** A pane that is closed, or behind another tab, runs nothing. */
  private fillVisible(): void {
    const { status } = this.server;
    if (status.kind !== 'running') return;
    const uris = vscode.window.visibleTextEditors.map(({ document }) => document.uri);
    const visible = new Set(uris.filter(({ scheme }) => scheme === OUTPUT_SCHEME).map(String));
    for (const uri of this.live) {
      if (!visible.has(uri)) void status.client.sendNotification('mie/hideOutput', { uri });
    }
    for (const uri of visible) {
      if (this.live.has(uri)) continue;
      const [input, pipeline] = JSON.parse(vscode.Uri.parse(uri).query) as string[];
      void status.client.sendNotification('mie/showOutput', { textDocument: { uri: input }, pipeline, uri });
    }
    this.live = visible;
  }
}
