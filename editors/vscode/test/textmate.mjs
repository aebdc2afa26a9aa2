// Runs the extension's grammars with the TextMate engine that VS Code uses.

import { readFile } from 'node:fs/promises';
import { createRequire } from 'node:module';

import oniguruma from 'vscode-oniguruma';
import textmate from 'vscode-textmate';

const root = new URL('../', import.meta.url);
const { grammars } = JSON.parse(await readFile(new URL('package.json', root), 'utf8')).contributes;

await oniguruma.loadWASM(await readFile(createRequire(root).resolve('vscode-oniguruma/release/onig.wasm')));

const registry = new textmate.Registry({
  onigLib: Promise.resolve(oniguruma),
  async loadGrammar(scopeName) {
    const entry = grammars.find((grammar) => grammar.scopeName === scopeName);
    return entry ? JSON.parse(await readFile(new URL(entry.path, root), 'utf8')) : null;
  },
});

/**
 * Lines and columns count from 0, columns in UTF-16 units.
 * @param {string} text
 * @returns {Promise<{line: number, start: number, end: number, scopes: string[]}[]>}
 */
export async function tokenize(text, scopeName = 'source.mie') {
  const grammar = await registry.loadGrammar(scopeName);
  let state = textmate.INITIAL;
  return text.split(/\r\n|\r|\n/).flatMap((content, line) => {
    const { tokens, ruleStack } = grammar.tokenizeLine(content, state);
    state = ruleStack;
    return tokens
      .map(({ startIndex, endIndex, scopes }) => ({
        line,
        start: startIndex,
        // The engine appends a line break, which the last token may cover.
        end: Math.min(endIndex, content.length),
        scopes,
      }))
      .filter(({ start, end }) => start < end);
  });
}
