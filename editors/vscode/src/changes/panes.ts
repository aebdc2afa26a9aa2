// Shows two lined-up texts in the diff editor, as read-only documents.

import { randomUUID } from 'node:crypto';

import * as vscode from 'vscode';

export interface Pane {
  title: string;
  text: string;
}

const SCHEME = 'mie-changes';

export class Panes implements vscode.Disposable {
  private readonly texts = new Map<string, string>();
  private readonly subscriptions = [
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      // The editor restores its tabs after a reload, but the texts are gone.
      provideTextDocumentContent: (uri) => this.texts.get(uri.toString()) ?? '; Show these changes again.\n',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
  ];

  async show(before: Pane, after: Pane): Promise<void> {
    await vscode.commands.executeCommand('vscode.diff', this.add(before), this.add(after), `${before.title} ↔ ${after.title}`);
  }

  dispose(): void {
    for (const each of this.subscriptions) each.dispose();
  }

  private add({ title, text }: Pane): vscode.Uri {
    const path = `/${title.replaceAll('/', '∕').replace(/\.mie$/, '')}.mie`;
    const uri = vscode.Uri.from({ scheme: SCHEME, path, query: randomUUID() });
    this.texts.set(uri.toString(), text);
    return uri;
  }
}
