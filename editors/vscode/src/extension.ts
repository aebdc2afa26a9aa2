// The entry point: wires commands and events to the server and the graph view.

import * as vscode from 'vscode';

import { registerBlame } from './blame/command';
import { registerChangeCommands } from './changes/commands';
import { Panes } from './changes/panes';
import { GraphCommand } from './graph/command';
import { registerOutput } from './output/command';
import { registerRunning } from './run/register';
import { ProblemNotice } from './server/notice';
import { Server } from './server/server';
import { showLog } from './server/show-log';
import { StatusItem } from './server/status-item';
import { registerTesting } from './testing/register';
import { registerSchemas } from './toml/schemas';
import { registerTypingAids } from './typing/register';

let server: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel('Mie', { log: true });
  const current = new Server(log, context.extensionPath);
  const graph = new GraphCommand(current, context.extensionUri);
  const panes = new Panes();
  const restart = () => current.restart();
  server = current;

  context.subscriptions.push(
    log,
    new StatusItem(current),
    new ProblemNotice(current, context),
    registerTypingAids(),
    registerSchemas(context),
    panes,
    registerBlame(current, panes),
    registerChangeCommands(current, panes),
    registerOutput(current),
    vscode.window.registerWebviewPanelSerializer('mie.graph', graph),
    registerRunning(current, context),
    registerTesting(current),
    vscode.commands.registerCommand('mie.showGraph', (uri: unknown, line: unknown) => graph.run(uri, line)),
    vscode.commands.registerCommand('mie.restartServer', restart),
    vscode.commands.registerCommand('mie.showLog', () => void showLog(log, context.extension.id)),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidChangeConfiguration(async (event) => {
      if (event.affectsConfiguration('mie.server.path')) await restart();
    }),
  );
  void restart();
}

export async function deactivate(): Promise<void> {
  await server?.stop();
}
