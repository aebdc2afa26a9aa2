import assert from 'node:assert/strict';
import { test } from 'node:test';

import { TrackedLine } from '../../src/graph/tracked-line';

const F = '\tfunc.func @f() {\n\t\tfunc.return\n\t}\n';
const G = '\tfunc.func @g() {\n\t\tcf.br ^x\n\t}\n';
const TEXT = `; 𝄞\n${F}${G}`;

/** Replaces the first `old` by `text`; with `before`, inserts `text` there instead. */
type Edit = { old: string; text: string } | { before: string; text: string };

/** Tracks the header of `@g` through edits of several changes each, and returns the tracker with its line's text. */
function track(...edits: Edit[][]): { tracked: TrackedLine; textNow: () => string } {
  let text = TEXT;
  const positionAt = (offset: number) => {
    const lines = text.slice(0, offset).split('\n');
    return { line: lines.length - 1, character: lines.at(-1)?.length ?? 0 };
  };
  const lineAt = (line: number) => ({ text: text.split('\n')[line] ?? assert.fail(`no line ${line}`) });
  const document = {
    lineAt,
    get lineCount() {
      return text.split('\n').length;
    },
  };
  const tracked = new TrackedLine(document, 4);
  for (const changes of edits) {
    tracked.follow(
      changes.map((change) => {
        const start = text.indexOf('old' in change ? change.old : change.before);
        const end = start + ('old' in change ? change.old.length : 0);
        assert.notEqual(start, -1);
        const range = { start: positionAt(start), end: positionAt(end) };
        text = text.slice(0, start) + change.text + text.slice(end);
        return { range, text: change.text };
      }),
    );
  }
  return { tracked, textNow: () => lineAt(tracked.line).text.trim() };
}

function trackedText(...edits: Edit[][]): string {
  return track(...edits).textNow();
}

const CASES: Record<string, Edit[][]> = {
  'lines added above': [[{ before: F, text: 'a.b\r\nc.d\r\n' }]],
  'lines removed above': [[{ old: F, text: '' }]],
  'an edit below': [[{ before: 'cf.br', text: 'a.b\n' }]],
  'a line break before the indentation': [[{ before: G, text: '\n' }]],
  'a line break after the indentation': [[{ before: 'func.func @g', text: '\n\t' }]],
  'a line break at the end of the line': [[{ before: '\n\t\tcf.br', text: '\n' }]],
  'new indentation, then a line break': [
    [{ old: '\tfunc.func @g', text: '    func.func @g' }],
    [{ before: 'func.func @g', text: '\n' }],
  ],
  'several changes at once': [[{ before: 'func.func @g', text: '\n  ' }, { before: 'func.func @g', text: '\n' }, { old: F, text: '' }]],
  'the whole text replaced': [[{ old: TEXT, text: `${G}\n\n\n${F}`.replaceAll('\t', '  ') }]],
  'cut, then pasted elsewhere': [[{ old: G, text: '' }], [{ before: F, text: G }]],
};
for (const [name, edits] of Object.entries(CASES)) {
  test(name, () => assert.equal(trackedText(...edits), 'func.func @g() {'));
}

test('a rename, then a cut and a paste', () => {
  const renamed = G.replace('@g', '@h');
  const edits = [[{ old: '@g', text: '@h' }], [{ old: renamed, text: '' }], [{ before: F, text: renamed }]];
  assert.equal(trackedText(...edits), 'func.func @h() {');
});

test('everything deleted', () => assert.equal(trackedText([{ old: TEXT, text: '' }]), ''));

test('a deleted line is not the one that takes its place', () => {
  const { tracked } = track([{ old: '\tfunc.func @g() {\n', text: '' }]);
  assert.deepEqual([tracked.isRemoved, tracked.search()], [true, false]);
});

test('a header that is typed again, with other parameters, is found by a search', () => {
  const typed = [[{ before: F, text: 'func.func @g(\n' }], [{ old: '@g(', text: '@g(%a: i1) {' }]];
  const { tracked, textNow } = track([{ old: G, text: '' }], ...typed);
  assert.deepEqual([tracked.search(), tracked.isRemoved, textNow()], [true, false, 'func.func @g(%a: i1) {']);
});
