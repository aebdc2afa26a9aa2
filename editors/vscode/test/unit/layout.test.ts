import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { Layout } from '../../src/graph/layout';

const layout = new Layout(fileURLToPath(new URL('../../dist/layout-worker.cjs', import.meta.url)));
const { signal } = new AbortController();
const SMALL = 'digraph { a [id="n0-line-3"] }';
after(() => layout.dispose());

test('nodes keep their ids', async () => {
  assert.match(await layout.toSvg(SMALL, signal), /<g id="n0(-|&#45;)line(-|&#45;)3"/);
});

test('bad DOT is an error, and the next graph is drawn', async () => {
  await assert.rejects(layout.toSvg('digraph { ->', signal), /syntax error/);
  assert.match(await layout.toSvg(SMALL, signal), /<svg/);
});

test('a layout can be abandoned, and the next graph is drawn', async () => {
  const edges = Array.from({ length: 5000 }, (_, index) => `${index % 701} -> ${(index * index) % 691}`);
  const controller = new AbortController();
  const abandoned = layout.toSvg(`digraph { ${edges.join('; ')} }`, controller.signal);
  controller.abort();
  await assert.rejects(abandoned, { name: 'AbortError' });
  assert.match(await layout.toSvg(SMALL, signal), /<svg/);
});
