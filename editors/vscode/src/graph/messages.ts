// What the extension and the graph's webview say to each other.

import type { ViewColumn } from 'vscode';

/** What the view shows. The editor keeps it through a reload of the window. */
export interface Place {
  uri: string;
  /** Counts from 0. Without it, the whole file. */
  line?: number;
  column?: ViewColumn;
}

export type Content =
  /** `subject` changes when the user asks for another graph, and not when an edit redraws one. */
  | { kind: 'graph'; svgs: string[]; subject: number }
  | { kind: 'notice'; text: string };

export type ToView =
  | (Content & { place: Place })
  /** `line` counts from 0, in the text of the last graph. */
  | { kind: 'cursor'; line: number };

export type FromView =
  | { kind: 'ready' }
  /** `line` counts from 0. */
  | { kind: 'jump'; line: number; subject: number };
