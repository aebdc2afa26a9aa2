import assert from 'node:assert/strict';
import { test } from 'node:test';

import { continuationIndent, isContinuation, labelIndent, type LineAt } from '../../src/typing/indentation';

/** The arguments that ask about the line after these. */
function below(...lines: string[]): [LineAt, number] {
  return [(line) => lines[line] ?? assert.fail(`there is no line ${line}`), lines.length];
}

test('only a backslash that ends the code continues a line', () => {
  const lines = ['a.b \\', 'a.b ";" \\ ', 'a.b ; \\', 'a.b "\\', 'a.b'];
  assert.deepEqual(lines.filter((line) => isContinuation(...below(line))), lines.slice(0, 2));
  assert.equal(isContinuation(...below()), false);
});

test('continuation lines stand one level in, and line up with each other', () => {
  assert.equal(continuationIndent(...below('  cf.br \\'), '  '), '    ');
  assert.equal(continuationIndent(...below('\ta.b \\', '\t    %a, \\'), '\t'), '\t    ');
});

test('a label stands at the depth of the op that holds its region', () => {
  assert.equal(labelIndent(...below('a.b')), '');
  assert.equal(labelIndent(...below('a.m {', '  a.f { ; why', '    a.b "{" ; {')), '  ');
  assert.equal(labelIndent(...below('\ta.f \\', '\t\t-> i32 {', '\t\tcf.br \\', '\t\t\t^next')), '\t');
  assert.equal(labelIndent(...below('\ta.f {', '\t\ta.if {', '\t\t^inner:', '\t\t} else {', '\t\t}')), '\t');
  assert.equal(labelIndent(...below('a.f {', '\ta.if {', '\t} else {')), '\t');
});

test('a label lines up with the one before it', () => {
  assert.equal(labelIndent(...below('a.f {', '  ^entry:', '    a.b')), '  ');
});
