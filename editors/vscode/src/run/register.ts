// Running and debugging, both by way of `mie-lsp debug`.

import * as vscode from 'vscode';

import type { Server } from '../server/server';
import { Launcher, type Target } from './launcher';
import { isBeingDebugged, trackSessions } from './sessions';

const REGISTER = /%(?:[\w.]|-(?!>))+/;

export function registerRunning(server: Server, context: vscode.ExtensionContext): vscode.Disposable {
  const launcher = new Launcher(server, context.workspaceState);
  return vscode.Disposable.from(
    trackSessions(),
    vscode.commands.registerCommand('mie.run', (target?: Target) => launcher.start(target, true)),
    vscode.commands.registerCommand('mie.debug', (target?: Target) => launcher.start(target, false)),
    vscode.debug.registerDebugConfigurationProvider('mie', {
      // F5 with no launch.json passes no request.
      async resolveDebugConfiguration(_, given) {
        if (given.request) return given;
        const configuration = await launcher.configure();
        return configuration && { ...given, ...configuration };
      },
    }),
    vscode.debug.registerDebugAdapterDescriptorFactory('mie', {
      createDebugAdapterDescriptor: async (session) =>
        new vscode.DebugAdapterExecutable((await server.whenRunning()).executable, ['debug'], {
          cwd: session.workspaceFolder?.uri.fsPath ?? context.extensionPath,
        }),
    }),
    // The editor's own guess would drop the sigil, and cut the name at a dot.
    vscode.languages.registerEvaluatableExpressionProvider('mie', {
      provideEvaluatableExpression(document, position) {
        // The adapter rules out namesakes in its own file, but the editor names no other file to it.
        if (!isBeingDebugged(document)) return undefined;
        const range = document.getWordRangeAtPosition(position, REGISTER);
        return range && new vscode.EvaluatableExpression(range);
      },
    }),
  );
}
