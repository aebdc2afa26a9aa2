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
  /** With these, the user is not asked for any. */
  arguments?: string[];
}

interface RunCheck {
  problem?: string | null;
  /** The registers from outside the function, which may follow its arguments. */
  outer?: string[];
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
    let args: string | string[] | undefined;
    try {
      args = target.arguments ?? await this.askArguments(target, (text) => this.check(target.uri, header.line, text));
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
    check: (text: string) => Promise<RunCheck>,
  ): Promise<string | undefined> {
    const { problem, outer = [] } = await check('');
    if (parameters.length === 0 && outer.length === 0) {
      if (!problem) return '';
      void vscode.window.showErrorMessage(problem);
      return undefined;
    }
    const key = `arguments ${uri} ${symbol}`;
    const optional = outer.length > 0 ? ` These may follow, or else are made up: ${outer.join(', ')}.` : '';
    const line = await vscode.window.showInputBox({
      title: `Arguments of ${symbol}(${parameters.join(', ')})`,
      prompt: `Put blanks between them. Write a memref as [1,2,3], a ptr as [5:i32], and an object as any word.${optional}`,
      value: this.memory.get(key, ''),
      ignoreFocusOut: true,
      validateInput: async (text) => (await check(text)).problem,
    });
    if (line !== undefined) await this.memory.update(key, line);
    return line;
  }

  /** A launch that the adapter refuses opens a dialog whose default button writes a launch.json. */
  private async check(uri: string, line: number, text: string): Promise<RunCheck> {
    const { status } = this.server;
    if (status.kind !== 'running') return { problem: 'mie-lsp is not running.' };
    const params = { textDocument: { uri }, line, arguments: text };
    return (await status.client.sendRequest<RunCheck | null>('mie/checkRun', params)) ?? {};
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
