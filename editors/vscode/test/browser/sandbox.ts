// A temporary home, workspace and PATH for one run of the editor.

import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import * as path from 'node:path';
import { fileURLToPath } from 'node:url';

const PATH = process.env.PATH ?? '';

export class Sandbox {
  readonly root = mkdtempSync(path.join(tmpdir(), 'mie-vscode-'));

  /** The extension that the editor installs. */
  vsix = fileURLToPath(new URL('../../mie.vsix', import.meta.url));
  /** The folders of the editor's PATH, after `bin/`. code-server's extension host works only on its own Node. */
  tools = [path.dirname(findTool('code-server')), ...PATH.split(path.delimiter).filter((folder) => !existsSync(path.join(folder, 'mie-lsp')))];

  /** Paths count from the root: the workspace is `project/`, and `bin/` is on the editor's PATH. */
  constructor(files: Record<string, string>) {
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  path(name: string): string {
    return path.join(this.root, name);
  }

  write(name: string, text: string, mode = 0o644): void {
    mkdirSync(path.dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text, { mode });
  }

  /** Makes an executable that notes each start, then becomes `command`. */
  installServer(name: string, command = [findTool('mie-lsp')]): void {
    const script = [
      '#!/bin/sh',
      `echo $$ ${quote(name)} >> ${quote(this.path('starts'))}`,
      `HOME=${quote(homedir())} PATH=${quote(PATH)} exec ${command.map(quote).join(' ')} "$@"`,
    ];
    this.write(name, `${script.join('\n')}\n`, 0o755);
  }

  /** Like `installServer`, for a server that only serves the file `graph.dot`. */
  installMockServer(name: string, version = '99.0.0'): void {
    const script = fileURLToPath(new URL('mock-server.mjs', import.meta.url));
    this.installServer(name, [process.execPath, script, this.path('graph.dot'), version]);
  }

  /** The servers that have been started, oldest first. */
  starts(): { pid: number; name: string }[] {
    const text = existsSync(this.path('starts')) ? readFileSync(this.path('starts'), 'utf8') : '';
    return [...text.matchAll(/^(\d+) (.*)$/gm)].map(([, pid, name = '']) => ({ pid: Number(pid), name }));
  }

  /** The extension's log, from its file: the output panel renders only the lines in view. */
  log(): string {
    return readdirSync(this.path('data/logs'), { recursive: true, encoding: 'utf8' })
      .filter((name) => path.basename(name) === 'Mie.log')
      .map((name) => readFileSync(this.path(`data/logs/${name}`), 'utf8'))
      .join('');
  }

  /** An environment with no server but those installed here, and no extension gallery. */
  prepareEnvironment(): NodeJS.ProcessEnv {
    const searchPath = [this.path('bin'), ...this.tools].join(path.delimiter);
    // The extension host takes its environment from a login shell, and /etc/profile resets PATH.
    this.write('home/.profile', `export PATH=${quote(searchPath)}\n`);
    return { HOME: this.path('home'), SHELL: '/bin/sh', PATH: searchPath, EXTENSIONS_GALLERY: '{}' };
  }

  remove(): void {
    rmSync(this.root, { recursive: true, maxRetries: 10 });
  }
}

export function findTool(name: string): string {
  const found = PATH.split(path.delimiter)
    .map((folder) => path.resolve(folder, name))
    .find((file) => existsSync(file));
  if (found === undefined) throw new Error(`${name} is not on PATH`);
  return found;
}

function quote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}
