// The panel that shows a graph beside its text and keeps the two in step.

import { posix } from 'node:path';

import * as vscode from 'vscode';

import { messageOf } from '../errors';
import type { Server } from '../server/server';
import { Layout } from './layout';
import type { FromView, ToView } from './messages';
import { page } from './page';
import { TrackedLine } from './tracked-line';

interface Subject {
  id: number;
  document: vscode.TextDocument;
  anchor: TrackedLine;
  column: vscode.ViewColumn | undefined;
}

const TYPING_PAUSE_MS = 200;
const SLOW_DRAWING_MS = 1000;

export class GraphPanel implements vscode.Disposable {
  private readonly panel: vscode.WebviewPanel;
  private readonly layout: Layout;
  private subject: Subject | undefined;
  private timer: NodeJS.Timeout | undefined;
  private drawing = new AbortController();

  constructor(
    private readonly server: Server,
    extensionUri: vscode.Uri,
    onDispose: () => void,
  ) {
    const dist = vscode.Uri.joinPath(extensionUri, 'dist');
    this.layout = new Layout(vscode.Uri.joinPath(dist, 'layout-worker.cjs').fsPath);
    this.panel = vscode.window.createWebviewPanel(
      'mie.graph',
      'Graph',
      { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true },
      { enableScripts: true, enableForms: false, localResourceRoots: [dist], retainContextWhenHidden: true },
    );
    const { webview } = this.panel;
    const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
    webview.html = page(address('view.js'), address('view.css'));

    const subscriptions = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: FromView) => this.receive(message)),
      server.onDidChangeStatus(() => this.redrawAfter(0)),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
      vscode.workspace.onDidCloseTextDocument((document) => {
        if (document === this.subject?.document) this.dispose();
      }),
    );
    this.panel.onDidDispose(() => {
      subscriptions.dispose();
      this.cancelDrawing();
      this.layout.dispose();
      onDispose();
    });
  }

  show(document: vscode.TextDocument, line: number, column: vscode.ViewColumn | undefined): void {
    if (this.subject) this.panel.reveal(this.panel.viewColumn === column ? vscode.ViewColumn.Beside : undefined, true);
    this.subject = { id: (this.subject?.id ?? 0) + 1, document, anchor: new TrackedLine(document, line), column };
    this.panel.title = `Graph of ${posix.basename(document.uri.path)}`;
    this.redrawAfter(0);
  }

  dispose(): void {
    this.panel.dispose();
  }

  private async receive(message: FromView): Promise<void> {
    if (message.kind === 'ready') this.redrawAfter(0);
    else if (this.subject) await jump(this.subject, message.line);
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document !== this.subject?.document || contentChanges.length === 0) return;
    this.subject.anchor.follow(contentChanges);
    this.redrawAfter(TYPING_PAUSE_MS);
  }

  private cancelDrawing(): void {
    clearTimeout(this.timer);
    this.drawing.abort();
    this.drawing = new AbortController();
  }

  private redrawAfter(delayMs: number): void {
    this.cancelDrawing();
    this.timer = setTimeout(() => void this.redraw(this.drawing.signal), delayMs);
  }

  private async redraw(signal: AbortSignal): Promise<void> {
    if (!this.subject) return;
    const post = (message: ToView) => {
      if (!signal.aborted) void this.panel.webview.postMessage(message);
    };
    const slow = setTimeout(() => post({ kind: 'notice', text: 'Laying out the graph…' }), SLOW_DRAWING_MS);
    try {
      post(await this.draw(this.subject, signal));
    } catch (error) {
      post({ kind: 'notice', text: `The graph cannot be drawn: ${messageOf(error)}` });
    } finally {
      clearTimeout(slow);
    }
  }

  private async draw({ id, document, anchor }: Subject, signal: AbortSignal): Promise<ToView> {
    const { status } = this.server;
    if (status.kind !== 'running') return { kind: 'notice', text: 'Waiting for the Mie language server.' };
    const { dot } = await status.client.sendRequest<{ dot: string }>('mie/graph', {
      textDocument: status.client.code2ProtocolConverter.asTextDocumentIdentifier(document),
      line: anchor.line,
    });
    return { kind: 'graph', svg: await this.layout.toSvg(dot, signal), subject: id };
  }
}

async function jump({ document, column }: Subject, line: number): Promise<void> {
  const target = document.lineAt(Math.max(0, Math.min(line, document.lineCount - 1)));
  const position = new vscode.Position(target.lineNumber, target.firstNonWhitespaceCharacterIndex);
  const visible = vscode.window.visibleTextEditors.find((editor) => editor.document === document);
  await vscode.window.showTextDocument(document, {
    viewColumn: visible?.viewColumn ?? column,
    selection: new vscode.Range(position, position),
  });
}
