import assert from 'node:assert/strict';
import { test } from 'node:test';

import { tokenize } from '../textmate.mjs';

/** The innermost scope of the token that is exactly the text between `«` and `»`. */
async function scopeOfMark(marked: string, root?: string): Promise<string | undefined> {
  const linesBefore = marked.slice(0, marked.indexOf('«')).split(/\r\n|\n/);
  const start = linesBefore.at(-1)?.length ?? 0;
  const end = start + marked.indexOf('»') - marked.indexOf('«') - 1;
  const tokens = await tokenize(marked.replace(/[«»]/g, ''), root);
  return tokens
    .find((token) => token.line === linesBefore.length - 1 && token.start === start && token.end === end)
    ?.scopes.at(-1);
}

const CASES: Record<string, string[]> = {
  'operation.custom': [
    '«func.return»',
    '\uFEFF«func.return»',
    '%a, $b = «i32.constant» 1',
    '^x(%f: (i32) -> i1): «cf.br» ^y',
    '%a = \\\n  «arith.addi» %b',
    'a.b "unclosed (\r\n«c.d»',
    'a.b {k = 1\n«c.d»',
  ],
  'operation.generic': ['%a = «~arith.addi»(%b, %c)'],
  'operation.graph': ['«+select.register.read» %c'],
  'operation.instruction': ['$X0\t= «*risc-v.RET»'],
  'register.virtual': ['a.b «%self.__a-4»', 'a.b «%x»->i32', 'a.b "𝄞 漢" «%.str.0»', 'a.b "; \\"" «%x»'],
  'register.machine': ['a.b «$X0»'],
  label: ['«^for.end»(%a: i32):'],
  'block-reference': ['cf.br «^for.end»', 'cf.br-cond %c, \\ \r\n  «^a», ^b'],
  symbol: ['func.call «@std.lang.0»()'],
  'type.builtin': ['a.b : memref<4*«f32»>', 'a.b : «ptr»->i1'],
  'type.dialect': ['a.b : «!ivy.pool-slot»'],
  'dialect-attribute': ['a.b {k = «#builtin.int»<9>}'],
  'attribute-name': ['~a.b() {k = 1, «sym_name» = "f"}'],
  predicate: ['arith.cmpi «sge» %a, %b'],
  word: ['} «else» {', 'a.b «index-of»', 'a.b «info»'],
  integer: ['a.b «-3»', 'a.b «0xFF»'],
  float: ['a.b «1e+06»', 'a.b «-inf»', 'a.b «21.5»'],
  comment: ['a.b { «; "x" \\»'],
};

for (const [expected, texts] of Object.entries(CASES)) {
  for (const text of texts) {
    test(`${expected}: ${JSON.stringify(text)}`, async () => {
      const scope = await scopeOfMark(text);
      assert.ok(scope?.includes(expected), scope);
    });
  }
}

const FENCE = 'markdown.mie.codeblock';

for (const text of ['```mie\na.b «%x»\n```', '  ~~~~ MIE title\n  a.b \\\n  «%x»\n  ~~~~']) {
  test(`a Markdown fence holds Mie: ${JSON.stringify(text)}`, async () => {
    assert.match((await scopeOfMark(text, FENCE)) ?? '', /register/);
  });
}

for (const text of ['```mie\na.b { "x \\\n```\n«a.b %x»', '```mienne\n«a.b %x»\n```']) {
  test(`other Markdown is left alone: ${JSON.stringify(text)}`, async () => {
    assert.equal(await scopeOfMark(text, FENCE), FENCE);
  });
}
