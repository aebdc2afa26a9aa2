import assert from 'node:assert/strict';
import { test } from 'node:test';

import { splitArguments } from '../../src/run/arguments';

test('blanks and commas part arguments, except inside brackets', () => {
  assert.deepEqual(splitArguments(' -1, [[1, 2], [3, 4]]  0.5 '), ['-1', '[[1, 2], [3, 4]]', '0.5']);
  assert.deepEqual(splitArguments(''), []);
});
