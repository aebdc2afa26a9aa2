import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';

import snippets from '../../snippets.json';

const PARAMETERS = '%a: i32, %b: i32, %lb: index, %ub: index, %step: index, %condition: i1';

function withDefaults(body: string[]): string {
  const values = new Map<string, string>();
  return body
    .join('\n')
    .replace(/\$\{(\d):([^}]*)\}/g, (_, stop: string, value: string) => (values.set(stop, value), value))
    .replace(/\$(\d)/g, (_, stop: string) => values.get(stop) ?? '');
}

function inContext(word: string, text: string): string {
  if (['module', 'func', 'graph'].includes(word)) return text;
  return `func.func @f(${PARAMETERS}) {\n${text}\nfunc.return\n}`;
}

for (const { word, body } of Object.values(snippets)) {
  test(`the snippet ${word} is valid Mie as it stands`, () => {
    const input = `${inContext(word, withDefaults(body))}\n`;
    const { status, stdout, stderr, error } = spawnSync('mie-lsp', ['check', '-'], { input, encoding: 'utf8' });
    assert.ifError(error);
    assert.equal(status, 0, stdout + stderr);
  });
}

test('no body is a placeholder, which Tab would leave instead of completing an op', () => {
  const bodies = Object.values(snippets).flatMap(({ body }) => body.filter((line) => /^\s*\$\d$/.test(line)));
  assert.deepEqual(new Set(bodies), new Set(['\t$0']));
});
