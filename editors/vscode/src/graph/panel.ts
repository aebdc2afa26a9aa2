// The panel that shows a graph beside its text and keeps the two in step.

import { posix } from 'node:path';

import * as vscode from 'vscode';

import { messageOf } from '../errors';
import type { Server } from '../server/server';
import { Layout } from './layout';
import type { Content, FromView, ToView } from './messages';
import { page } from './page';
import { TrackedLine } from './tracked-line';

interface Subject {
  id: number;
  document: vscode.TextDocument;
  /** None for the whole file. */
  anchor: TrackedLine | undefined;
  /** Whether the anchor is a header. Until the first answer, it is the line that the user chose. */
  isPinned: boolean;
  column: vscode.ViewColumn | undefined;
}

interface Answer {
  dots: string[];
  line: number | null;
}

const GONE = 'This function or graph is deleted or unfinished. Its last picture stays until it is back.';
const BUSY = 'Laying out the graph…';
const TYPING_PAUSE_MS = 200;
const SLOW_DRAWING_MS = 1000;

export class GraphPanel implements vscode.Disposable {
  private readonly layout: Layout;
  private subject: Subject | undefined;
  private timer: NodeJS.Timeout | undefined;
  private drawing = new AbortController();
  /** Whether the picture's lines are those of the text. */
  private isCurrent = false;

  constructor(
    private readonly panel: vscode.WebviewPanel,
    private readonly server: Server,
    extensionUri: vscode.Uri,
    onDispose: () => void,
  ) {
    const dist = vscode.Uri.joinPath(extensionUri, 'dist');
    this.layout = new Layout(vscode.Uri.joinPath(dist, 'layout-worker.cjs').fsPath);
    const { webview } = panel;
    webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
    const address = (name: string) => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
    webview.html = page(address('view.js'), address('view.css'));

    const subscriptions = vscode.Disposable.from(
      webview.onDidReceiveMessage((message: FromView) => this.receive(message)),
      server.onDidChangeStatus(() => this.redrawAfter(0)),
      vscode.workspace.onDidChangeTextDocument((event) => this.followEdit(event)),
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.followCursor(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.followCursor(editor)),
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

  /** Without a line, shows the whole file. */
  show(document: vscode.TextDocument, line: number | undefined, column: vscode.ViewColumn | undefined): void {
    if (this.subject) this.panel.reveal(this.panel.viewColumn === column ? vscode.ViewColumn.Beside : undefined, true);
    const anchor = line === undefined ? undefined : new TrackedLine(document, clamp(line, document));
    this.subject = { id: (this.subject?.id ?? 0) + 1, document, anchor, isPinned: false, column };
    this.panel.title = `Graph of ${posix.basename(document.uri.path)}`;
    this.post(this.subject, { kind: 'notice', text: BUSY });
    this.redrawAfter(0);
  }

  dispose(): void {
    this.panel.dispose();
  }

  private async receive(message: FromView): Promise<void> {
    if (message.kind === 'ready') this.redrawAfter(0);
    else if (this.subject?.id === message.subject) await jump(this.subject, message.line);
  }

  private post({ document, anchor, column }: Subject, content: Content): void {
    const place = { uri: document.uri.toString(), line: anchor?.line, column };
    void this.panel.webview.postMessage({ ...content, place } satisfies ToView);
  }

  private followCursor(editor: vscode.TextEditor | undefined): void {
    if (!editor || editor.document !== this.subject?.document || !this.isCurrent) return;
    void this.panel.webview.postMessage({ kind: 'cursor', line: editor.selection.active.line } satisfies ToView);
  }

  private followEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    if (document !== this.subject?.document || contentChanges.length === 0) return;
    this.subject.anchor?.follow(contentChanges);
    this.redrawAfter(TYPING_PAUSE_MS);
  }

  private cancelDrawing(): void {
    this.isCurrent = false;
    clearTimeout(this.timer);
    this.drawing.abort();
    this.drawing = new AbortController();
  }

  private redrawAfter(delayMs: number): void {
    this.cancelDrawing();
    this.timer = setTimeout(() => void this.redraw(this.drawing.signal), delayMs);
  }

  private async redraw(signal: AbortSignal): Promise<void> {
    const { subject } = this;
    if (!subject) return;
    const post = (content: Content) => {
      if (signal.aborted) return;
      this.post(subject, content);
      this.isCurrent = content.kind === 'graph';
      this.followCursor(editorShowing(subject.document));
    };
    const slow = setTimeout(() => post({ kind: 'notice', text: BUSY }), SLOW_DRAWING_MS);
    try {
      post(await this.draw(subject, signal));
    } catch (error) {
      post({ kind: 'notice', text: `The graph cannot be drawn: ${messageOf(error)}` });
    } finally {
      clearTimeout(slow);
    }
  }

  private async draw(subject: Subject, signal: AbortSignal): Promise<Content> {
    const { status } = this.server;
    if (status.kind !== 'running') return { kind: 'notice', text: 'Waiting for the Mie language server.' };
    const { document, anchor } = subject;
    const ask = async () => {
      const textDocument = status.client.code2ProtocolConverter.asTextDocumentIdentifier(document);
      const answer = await status.client.sendRequest<Answer>('mie/graph', { textDocument, line: anchor?.line, separate: true });
      signal.throwIfAborted();
      return answer;
    };

    let answer = await ask();
    if (anchor && subject.isPinned) {
      const isThere = () => !anchor.isRemoved && answer.line === anchor.line;
      if (!isThere() && anchor.search()) answer = await ask();
      if (!isThere()) return { kind: 'notice', text: GONE };
    }
    subject.anchor = answer.line === null ? undefined : new TrackedLine(document, answer.line);
    subject.isPinned = true;

    const svgs = [];
    for (const dot of answer.dots) svgs.push(await this.layout.toSvg(dot, signal));
    return { kind: 'graph', svgs, subject: subject.id };
  }
}

function clamp(line: number, document: vscode.TextDocument): number {
  return Math.max(0, Math.min(line, document.lineCount - 1));
}

function editorShowing(document: vscode.TextDocument): vscode.TextEditor | undefined {
  const { activeTextEditor, visibleTextEditors } = vscode.window;
  return [activeTextEditor, ...visibleTextEditors].find((editor) => editor?.document === document);
}

async function jump({ document, column }: Subject, line: number): Promise<void> {
  const target = document.lineAt(clamp(line, document));
  const position = new vscode.Position(target.lineNumber, target.firstNonWhitespaceCharacterIndex);
  await vscode.window.showTextDocument(document, {
    viewColumn: editorShowing(document)?.viewColumn ?? column,
    selection: new vscode.Range(position, position),
  });
}
