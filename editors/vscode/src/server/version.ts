// Whether the server that was found is too old for the extension.

const REMEDY = 'Update it, or remove it if the extension came with its own. "Mie: Show Log" says where it is.';

export const TOO_OLD = `The Mie language server is too old for this. ${REMEDY}`;

/** What to tell the user, if the server lacks features. Those come only with a new minor version. */
export function ageWarning(server: string | undefined, extension: string): string | undefined {
  const [major = NaN, minor = NaN, patch = 0] = numbersOf(server ?? '');
  const [ourMajor = 0, ourMinor = 0] = numbersOf(extension);
  const isOlder = major < ourMajor || (major === ourMajor && minor < ourMinor);
  if (!isOlder) return undefined;
  return `The Mie language server of version ${major}.${minor}.${patch} is older than the extension, and lacks some of its features. ${REMEDY}`;
}

function numbersOf(version: string): number[] {
  return version.split('.').map((part) => parseInt(part, 10));
}
