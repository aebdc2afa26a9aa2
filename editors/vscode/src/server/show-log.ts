// Opens the log, even in an editor that is still starting.

import { setTimeout as sleep } from 'node:timers/promises';

import * as vscode from 'vscode';

const POLL_MS = 250;
const PATIENCE_MS = 120_000;

/**
 * The editor ignores `show` until its output panel lists the log, which a busy one puts off for many
 * seconds. The only sign of that is the command that it then makes for the log.
 */
export async function showLog(log: vscode.LogOutputChannel, extensionId: string): Promise<void> {
  const command = `workbench.action.output.show.${extensionId}.`;
  const isListed = async () => (await vscode.commands.getCommands()).some((id) => id.startsWith(command));

  const wasListed = await isListed();
  // In either case, so that an editor with other names for those commands still shows it.
  log.show(true);
  if (wasListed) return;

  for (const deadline = Date.now() + PATIENCE_MS; Date.now() < deadline; ) {
    await sleep(POLL_MS);
    if (await isListed()) {
      log.show(true);
      return;
    }
  }
}
