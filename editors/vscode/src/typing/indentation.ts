// The indentation that depends on earlier lines, which the patterns of the language configuration cannot see.

/** The text of a line, counted from 0. */
export type LineAt = (line: number) => string;

const CODE = /^(?:[^;"]|"(?:[^"\\]|\\.)*")*/;

export function isContinuation(lineAt: LineAt, line: number): boolean {
  return line > 0 && codeOf(lineAt(line - 1)).endsWith('\\');
}

/** That of the continuation line above, or else one level in from the op. */
export function continuationIndent(lineAt: LineAt, line: number, level: string): string {
  return indentOf(lineAt(line - 1)) + (isContinuation(lineAt, line - 1) ? '' : level);
}

/** That of the label before it in its region, or else of the op that holds the region. */
export function labelIndent(lineAt: LineAt, line: number): string {
  let depth = 0;
  for (let above = line - 1; above >= 0; above--) {
    const code = codeOf(lineAt(above));
    if (code.endsWith('{')) depth--;
    if (depth < 0) return indentOf(lineAt(firstLineOf(lineAt, above)));
    if (code.startsWith('}')) depth++;
    if (depth === 0 && code.startsWith('^') && !isContinuation(lineAt, above)) return indentOf(lineAt(above));
  }
  return '';
}

function firstLineOf(lineAt: LineAt, line: number): number {
  while (isContinuation(lineAt, line)) line--;
  return line;
}

export function codeOf(text: string): string {
  return CODE.exec(text)?.[0].trim() ?? '';
}

function indentOf(text: string): string {
  return text.slice(0, text.length - text.trimStart().length);
}
