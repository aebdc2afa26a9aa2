// Follows one line of a document through edits.

interface Position {
  line: number;
  character: number;
}

export interface Change {
  range: { start: Position; end: Position };
  text: string;
}

interface Lines {
  readonly lineCount: number;
  lineAt(line: number): { text: string };
}

export class TrackedLine {
  /** Where the line's text begins, so that a line break typed in its indentation moves it down. */
  private position: Position;
  private text = '';
  /** The line's key when tracking began, if no other line had it. */
  private readonly uniqueKey: string | undefined;
  /** The whole line went. It may come back, by a paste or an undo. */
  private removed = false;

  constructor(
    private readonly document: Lines,
    line: number,
  ) {
    this.position = { line, character: 0 };
    this.settle();
    this.uniqueKey = this.linesWith(keyOf(this.text)).length === 1 ? keyOf(this.text) : undefined;
  }

  get line(): number {
    return this.position.line;
  }

  get isRemoved(): boolean {
    return this.removed;
  }

  /** Moves to the one line with this one's key, as when it has been typed or dumped again. Says if there is one. */
  search(): boolean {
    const [line, ...others] = this.uniqueKey === undefined ? [] : this.linesWith(this.uniqueKey);
    if (line === undefined || others.length > 0) return false;
    this.position = { line, character: 0 };
    this.removed = false;
    this.settle();
    return true;
  }

  /** Takes the changes of one edit in the order that they apply, once the document has them all. */
  follow(changes: readonly Change[]): void {
    for (const change of changes) this.apply(change);
    if (!this.removed) this.settle();
  }

  private linesWith(key: string): number[] {
    const lines = Array.from({ length: this.document.lineCount }, (_, line) => line);
    return lines.filter((line) => keyOf(this.document.lineAt(line).text) === key);
  }

  private settle(): void {
    const { text } = this.document.lineAt(this.line);
    this.position = { line: this.line, character: text.length - text.trimStart().length };
    this.text = text.trim();
  }

  private apply({ range: { start, end }, text }: Change): void {
    const inserted = text.split(/\r\n|\r|\n/);
    const lastLine = start.line + inserted.length - 1;
    const { line, character } = this.position;

    let replaced = false;
    if (!isBefore(this.position, end)) {
      const endCharacter = (lastLine === start.line ? start.character : 0) + (inserted.at(-1)?.length ?? 0);
      this.position = {
        line: line - end.line + lastLine,
        character: line === end.line ? character - end.character + endCharacter : character,
      };
    } else if (!isBefore(this.position, start)) {
      replaced = true;
      this.removed ||= end.line > line;
      this.position = { line: Math.min(line, lastLine), character: start.character };
    }
    if (replaced || this.removed) this.findAgain(inserted, start.line);
  }

  private findAgain(inserted: string[], firstLine: number): void {
    const matches = inserted.flatMap((text, index) => (text.trim() === this.text ? [firstLine + index] : []));
    const [nearest] = matches.sort((a, b) => Math.abs(a - this.line) - Math.abs(b - this.line));
    if (nearest === undefined || this.text === '') return;
    this.position = { line: nearest, character: 0 };
    this.removed = false;
  }
}

/** A header up to its symbol, so that its parameters may change. */
function keyOf(text: string): string {
  return (/^[^@]*@[\w.-]+/.exec(text)?.[0] ?? text).trim();
}

function isBefore(a: Position, b: Position): boolean {
  return a.line < b.line || (a.line === b.line && a.character < b.character);
}
