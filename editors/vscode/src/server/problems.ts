// Tells the user why there is no server, and what to do about it.

import * as vscode from 'vscode';

import type { Location } from './locate';

export type Problem = Exclude<Location['kind'], 'found'> | 'failed';

interface Advice {
  /** Fixed text: a notification turns Markdown links in it into live ones. */
  message: string;
  buttons: Record<string, [command: string, ...args: string[]]>;
}

const TRY_AGAIN: Advice['buttons'] = { 'Try Again': ['mie.restartServer'] };
const OPEN_SETTING: Advice['buttons'] = { 'Open Setting': ['workbench.action.openSettings', 'mie.server.path'] };

export const ADVICE: Record<Problem, Advice> = {
  missing: {
    message:
      'The Mie language server was not found. To install it, run "pipx install ." in a clone of mie-lsp. ' +
      'Highlighting works without it.',
    buttons: { ...TRY_AGAIN, ...OPEN_SETTING },
  },
  'bad-setting': {
    message: 'The setting mie.server.path names no executable file. Correct it, or clear it to search for mie-lsp.',
    buttons: { ...TRY_AGAIN, ...OPEN_SETTING },
  },
  untrusted: {
    message:
      'The Mie language server in this workspace runs only if you trust the workspace. ' +
      'One installed outside it runs either way.',
    buttons: { 'Manage Trust': ['workbench.trust.manage'] },
  },
  failed: {
    message: 'The Mie language server failed. The log has its output.',
    buttons: { 'Show Log': ['mie.showLog'], ...TRY_AGAIN },
  },
};

export async function offerHelp(problem: Problem): Promise<void> {
  const { message, buttons } = ADVICE[problem];
  const choice = await vscode.window.showWarningMessage(message, ...Object.keys(buttons));
  const action = choice === undefined ? undefined : buttons[choice];
  if (action) await vscode.commands.executeCommand(...action);
}
