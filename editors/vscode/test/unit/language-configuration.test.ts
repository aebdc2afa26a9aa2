import assert from 'node:assert/strict';
import { test } from 'node:test';

import configuration from '../../language-configuration.json';

const { increaseIndentPattern, decreaseIndentPattern } = configuration.indentationRules;

test('a word takes its sigil, dots and dashes, but no arrow', () => {
  const words = '%self.__a-4 = *risc-v.RET $X0, ^for.end @0 ~a.b : memref<4*f32>, !ivy.id->i1 -1.5';
  assert.deepEqual(
    words.match(new RegExp(configuration.wordPattern, 'g')),
    '%self.__a-4 *risc-v.RET $X0 ^for.end @0 ~a.b memref 4 f32 !ivy.id i1 -1.5'.split(' '),
  );
});

test('regions and labels indent the next line', () => {
  const indenting = ['func.func @f() {', '\t} else { ; why', 'a.b ";" {', '\t^next(%a: i32):'];
  const others = ['; a.b {', 'a.b {k = 1}', 'a.b "{', 'cf.br ^next', '\t\t^next'];
  assert.deepEqual([...indenting, ...others].filter((line) => new RegExp(increaseIndentPattern).test(line)), indenting);
});

test('closing braces and labels stand one level out', () => {
  const lines = ['\t}', '  ^next:', '\tcf.br ^next', '\ta.b {}'];
  assert.deepEqual(lines.filter((line) => new RegExp(decreaseIndentPattern).test(line)), ['\t}', '  ^next:']);
});

test('a successor that starts a continuation line is no label, whole or half typed', () => {
  for (const line of ['\t\t^next, \\', '\t\t^next(%a: i32, %f: (i32) -> i1), ^last', '\t\t^next ] : () -> ()']) {
    for (let end = 0; end <= line.length; end++) assert.doesNotMatch(line.slice(0, end), new RegExp(decreaseIndentPattern));
  }
  assert.doesNotMatch('\t\t^next:(%a: i32) ]', new RegExp(decreaseIndentPattern));
});
