// Turns a function into a launch configuration, asking for its arguments.

import * as vscode from 'vscode';

import { TrackedLine } from '../graph/tracked-line';
import type { Server } from '../server/server';

/** What the server's lenses pass. Lines count from 0. */
export interface Target {
  uri: string;
  /** Or else the message that a method answers, or the name of the op. */
  symbol: string;
  line: number;
  lastLine: number;
  /** Such as `%a: i32`. */
  parameters: string[];
}

export class Launcher {
  constructor(
    private readonly server: Server,
    private readonly memory: vscode.Memento,
  ) {}

  /** With no target, it takes the function at the cursor. */
  async start(target: Target | undefined, noDebug: boolean): Promise<void> {
    const configuration = await this.configure(target);
    if (configuration === undefined) return;
    const folder = vscode.workspace.getWorkspaceFolder(vscode.Uri.file(String(configuration.program)));
    // A view that first opens at a stop leaves the registers folded away.
    if (!noDebug) await vscode.commands.executeCommand('workbench.view.debug');
    await vscode.debug.startDebugging(folder, configuration, { noDebug, suppressDebugView: noDebug });
  }

  /** Undefined if the user gives up, or has been told why it cannot run. */
  async configure(given?: Target): Promise<vscode.DebugConfiguration | undefined> {
    const target = given ?? (await targetAtCursor());
    if (target === undefined) {
      void vscode.window.showInformationMessage('Put the cursor in a function.');
      return undefined;
    }
    const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(target.uri));
    if (document.isUntitled) {
      void vscode.window.showInformationMessage('Save the file to run its functions.');
      return undefined;
    }
    // The text may change while the box is open, and when it is formatted on saving.
    const header = new TrackedLine(document, target.line);
    const following = vscode.workspace.onDidChangeTextDocument((event) => {
      if (event.document === document) header.follow(event.contentChanges);
    });
    let args: string | undefined;
    try {
      args = await this.askArguments(target, (text) => this.obstacle(target.uri, header.line, text));
      // The adapter reads the file, so its lines must be those on the screen.
      if (args === undefined || (document.isDirty && !(await document.save()))) return undefined;
    } finally {
      following.dispose();
    }
    return {
      type: 'mie',
      request: 'launch',
      name: target.symbol,
      program: document.uri.fsPath,
      function: target.symbol.startsWith('@') ? target.symbol : '@',
      line: header.line + 1,
      args,
      stopOnEntry: !hasBreakpoint(document.uri),
      internalConsoleOptions: 'openOnSessionStart',
    };
  }

  private async askArguments(
    { uri, symbol, parameters }: Target,
    validateInput: (text: string) => Promise<string | undefined>,
  ): Promise<string | undefined> {
    if (parameters.length === 0) {
      const problem = await validateInput('');
      if (problem === undefined) return '';
      void vscode.window.showErrorMessage(problem);
      return undefined;
    }
    const key = `arguments ${uri} ${symbol}`;
    const line = await vscode.window.showInputBox({
      title: `Arguments of ${symbol}(${parameters.join(', ')})`,
      prompt: 'Put blanks between them, and write a memref as [1,2,3]. Any word stands for an object.',
      value: this.memory.get(key, ''),
      ignoreFocusOut: true,
      validateInput,
    });
    if (line !== undefined) await this.memory.update(key, line);
    return line;
  }

  /** A launch that the adapter refuses opens a dialog whose default button writes a launch.json. */
  private async obstacle(uri: string, line: number, text: string): Promise<string | undefined> {
    const { status } = this.server;
    if (status.kind !== 'running') return 'mie-lsp is not running.';
    const params = { textDocument: { uri }, line, arguments: text };
    const answer = await status.client.sendRequest<{ problem?: string | null } | null>('mie/checkRun', params);
    return answer?.problem ?? undefined;
  }
}

async function targetAtCursor(): Promise<Target | undefined> {
  const editor = vscode.window.activeTextEditor;
  if (editor?.document.languageId !== 'mie') return undefined;
  const cursor = editor.selection.active.line;
  const lenses = await vscode.commands.executeCommand<vscode.CodeLens[]>(
    'vscode.executeCodeLensProvider',
    editor.document.uri,
  );
  return lenses
    .filter(({ command }) => command?.command === 'mie.run')
    .map(({ command }) => command?.arguments?.[0] as Target)
    .find(({ line, lastLine }) => line <= cursor && cursor <= lastLine);
}

function hasBreakpoint(uri: vscode.Uri): boolean {
  return vscode.debug.breakpoints.some(
    (each) => each.enabled && each instanceof vscode.SourceBreakpoint && each.location.uri.toString() === uri.toString(),
  );
}
