// The one line in which a user writes a function's arguments.

/** Blanks and commas part them, except inside brackets. */
export function splitArguments(line: string): string[] {
  const found = [''];
  let depth = 0;
  for (const character of line) {
    depth += Number(character === '[') - Number(character === ']');
    if (depth <= 0 && /[\s,]/.test(character)) found.push('');
    else found.push(`${found.pop() ?? ''}${character}`);
  }
  return found.filter((text) => text !== '');
}
