import assert from 'node:assert/strict';
import { test } from 'node:test';

import { pack } from '../../src/webview/packing';

const SIZES = Array.from({ length: 40 }, (_, index) => ({ width: 200 + ((index * 137) % 500), height: 80 + ((index * 59) % 300) }));

for (const view of [{ width: 500, height: 900 }, { width: 1600, height: 400 }]) {
  test(`drawings take the shape of a view of ${view.width} by ${view.height}, in order and apart`, () => {
    const { width, height, boxes } = pack(SIZES, view);
    const stretch = width / height / (view.width / view.height);
    assert.ok(stretch > 0.75 && stretch < 1.33, String(stretch));
    for (const [index, box] of boxes.entries()) {
      assert.ok(box.x + box.width <= width && box.y + box.height <= height);
      const isAfter = (earlier: typeof box) => box.y >= earlier.y + earlier.height || box.x >= earlier.x + earlier.width;
      assert.ok(boxes.slice(0, index).every(isAfter));
    }
  });
}

test('one drawing keeps its size', () => {
  const size = { width: 900, height: 40 };
  assert.deepEqual(pack([size], { width: 1, height: 1 }), { ...size, boxes: [{ x: 0, y: 0, ...size }] });
});
