// What the extension and the graph's webview say to each other.

export type ToView =
  /** `subject` changes when the user asks for another graph, and not when an edit redraws one. */
  | { kind: 'graph'; svg: string; subject: number }
  | { kind: 'notice'; text: string };

export type FromView =
  | { kind: 'ready' }
  /** `line` counts from 0. */
  | { kind: 'jump'; line: number };
