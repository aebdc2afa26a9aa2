// Decides which executable is the language server.

import { accessSync, constants, realpathSync, statSync } from 'node:fs';
import * as path from 'node:path';

export interface Surroundings {
  /** The value of `mie.server.path`. */
  setting: string;
  folders: readonly string[];
  trusted: boolean;
  /** The value of `PATH`. */
  searchPath: string;
  home: string;
  /** Where the extension has its own server, if it was packaged with one. */
  bundled: string;
}

export type Location =
  | { kind: 'found'; executable: string }
  /** The only servers lie in a workspace that is not trusted. */
  | { kind: 'untrusted' }
  | { kind: 'bad-setting' }
  | { kind: 'missing' };

const WINDOWS = process.platform === 'win32';

export function locateServer(surroundings: Surroundings): Location {
  const { setting, folders, trusted } = surroundings;
  const existing = candidates(surroundings).map(withExtension).filter(isExecutable);
  const executable = existing.find((file) => trusted || !folders.some((folder) => supplies(folder, file)));
  if (executable !== undefined) return { kind: 'found', executable };
  const bundled = withExtension(surroundings.bundled);
  if (setting === '' && isExecutable(bundled)) return { kind: 'found', executable: bundled };
  if (existing.length > 0) return { kind: 'untrusted' };
  return { kind: setting === '' ? 'missing' : 'bad-setting' };
}

function candidates({ setting, folders, searchPath, home }: Surroundings): string[] {
  // A relative entry of PATH means a different folder for each process.
  const onPath = (name: string) =>
    searchPath
      .split(path.delimiter)
      .filter((entry) => path.isAbsolute(entry))
      .map((entry) => path.join(entry, name));

  if (setting === '') {
    const scripts = WINDOWS ? 'Scripts' : 'bin';
    return [...folders.map((folder) => path.join(folder, '.venv', scripts, 'mie-lsp')), ...onPath('mie-lsp')];
  }
  if (/^~[/\\]/.test(setting)) return [path.join(home, setting.slice(2))];
  if (path.isAbsolute(setting)) return [setting];
  if (path.basename(setting) === setting) return onPath(setting);
  return folders.map((folder) => path.resolve(folder, setting));
}

function withExtension(file: string): string {
  return WINDOWS && path.extname(file) === '' ? `${file}.exe` : file;
}

function isExecutable(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}

/** Whether the folder holds the file or a link on the way to it, which could point at any program. */
function supplies(folder: string, file: string): boolean {
  const root = resolveLinks(folder);
  for (let step = file; step !== path.dirname(step); step = path.dirname(step)) {
    const relative = path.relative(root, resolveLinks(step));
    if (relative.split(path.sep)[0] !== '..' && !path.isAbsolute(relative)) return true;
  }
  return false;
}

function resolveLinks(file: string): string {
  try {
    return realpathSync.native(file);
  } catch {
    return file;
  }
}
