// What the server is told of the workspace's trust, and how its refusals are shown.

import * as vscode from 'vscode';

const REMEDY = 'open the folder of mie.toml, and trust it';

export function trustOptions(): object {
  return { trustWorkspace: vscode.workspace.isTrusted, trustRemedy: REMEDY, trustNotice: 'mie/untrusted' };
}

/** A notification with no button shows only its first few words. The server has made the message safe to show. */
export async function showRefusal(message: string): Promise<void> {
  const button = message.endsWith(REMEDY) ? 'Manage Trust' : 'Close';
  const answer = await vscode.window.showWarningMessage(message, button);
  if (answer === 'Manage Trust') await vscode.commands.executeCommand('workbench.trust.manage');
}
