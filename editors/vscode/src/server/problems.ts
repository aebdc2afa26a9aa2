// Why there is no server, and what to do about it.

import type { Location } from './locate';

export type Problem = Exclude<Location['kind'], 'found'> | 'failed';

export type Remedy = 'Try Again' | 'Open Setting' | 'Manage Trust' | 'Show Log';

interface Advice {
  /** Fixed text: a notification turns Markdown links in it into live ones. */
  message: string;
  remedies: Remedy[];
}

export const ADVICE: Record<Problem, Advice> = {
  missing: {
    message:
      'The Mie language server was not found. Install the .vsix for your platform, which holds one, ' +
      'or run "pipx install ." in a clone of mie-lsp.',
    remedies: ['Try Again', 'Open Setting'],
  },
  'bad-setting': {
    message: 'The setting mie.server.path names no executable file. Correct it, or clear it to search for mie-lsp.',
    remedies: ['Try Again', 'Open Setting'],
  },
  untrusted: {
    message:
      'The Mie language server in this workspace runs only if you trust the workspace. ' +
      'One installed outside it runs either way.',
    remedies: ['Manage Trust'],
  },
  failed: {
    message: 'The Mie language server failed. The log has its output.',
    remedies: ['Show Log', 'Try Again'],
  },
};
