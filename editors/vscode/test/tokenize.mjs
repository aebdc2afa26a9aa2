// Prints the TextMate tokens of a Mie file as JSON, to compare them with other highlighters'.

import { readFile } from 'node:fs/promises';

import { tokenize } from './textmate.mjs';

if (process.argv.length !== 3) {
  console.error('usage: node tokenize.mjs FILE');
  process.exit(2);
}
console.log(JSON.stringify(await tokenize(await readFile(process.argv[2], 'utf8'))));
