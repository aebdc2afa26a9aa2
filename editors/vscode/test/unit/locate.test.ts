import assert from 'node:assert/strict';
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import * as path from 'node:path';
import { after, test } from 'node:test';

import { locateServer, type Surroundings } from '../../src/server/locate';

const root = mkdtempSync(path.join(tmpdir(), 'mie locate é'));
const at = (name: string) => path.join(root, name);
after(() => rmSync(root, { recursive: true }));

for (const name of ['project/.venv/bin/mie-lsp', 'project/tools/own', 'project-2/mie-lsp', 'home/bin/other', 'extension/mie-lsp']) {
  mkdirSync(path.dirname(at(name)), { recursive: true });
  writeFileSync(at(name), '', { mode: 0o755 });
}
writeFileSync(at('home/mie-lsp'), '', { mode: 0o644 });
mkdirSync(at('linking'));
symlinkSync(at('project/.venv'), at('linking/.venv'));
symlinkSync(at('project'), at('alias'));
symlinkSync(at('project/tools/own'), at('home/bin/into-project'));

const USUAL: Surroundings = {
  setting: '',
  folders: [at('project')],
  trusted: true,
  searchPath: [at('home'), at('project-2'), at('home/bin')].join(path.delimiter),
  home: at('home'),
  bundled: at('extension/none'),
};
const untrusted = { trusted: false };
const bundled = { bundled: at('extension/mie-lsp') };

const FOUND: [string, Partial<Surroundings>, string][] = [
  ['the setting comes first', { setting: at('home/bin/other') }, 'home/bin/other'],
  ['a setting from home', { setting: '~/bin/other' }, 'home/bin/other'],
  ['a setting from the workspace', { setting: 'tools/own' }, 'project/tools/own'],
  ['a setting that is a name on PATH', { setting: 'other' }, 'home/bin/other'],
  ['.venv comes before PATH', {}, 'project/.venv/bin/mie-lsp'],
  ['.venv of a later folder', { folders: [at('home'), at('project')] }, 'project/.venv/bin/mie-lsp'],
  ['PATH, past a file that is not executable', { folders: [] }, 'project-2/mie-lsp'],
  ['PATH comes before the bundled one', { ...bundled, folders: [] }, 'project-2/mie-lsp'],
  ['the bundled one comes last', { ...bundled, folders: [], searchPath: '' }, 'extension/mie-lsp'],
  ['untrusted: the bundled one, even under the workspace', { ...bundled, ...untrusted, folders: [root] }, 'extension/mie-lsp'],
  ['untrusted: PATH instead of .venv', untrusted, 'project-2/mie-lsp'],
  ['untrusted: a setting outside the workspace', { ...untrusted, setting: '~/bin/other' }, 'home/bin/other'],
];
for (const [name, changes, executable] of FOUND) {
  test(name, () => {
    assert.deepEqual(locateServer({ ...USUAL, ...changes }), { kind: 'found', executable: at(executable) });
  });
}

const NOT_FOUND: [string, Partial<Surroundings>, string][] = [
  ['no server anywhere', { folders: [], searchPath: '' }, 'missing'],
  ['a relative entry of PATH', { folders: [], searchPath: path.relative('.', at('project-2')) }, 'missing'],
  ['a wrong setting has no fallback', { setting: at('nothing') }, 'bad-setting'],
  ['a setting that is a folder', { setting: at('home') }, 'bad-setting'],
  ['untrusted: PATH in the workspace', { ...untrusted, searchPath: at('project/.venv/bin') }, 'untrusted'],
  ['untrusted: a setting in the workspace', { ...untrusted, setting: 'tools/own' }, 'untrusted'],
  ['untrusted: a link into the workspace', { ...untrusted, setting: 'into-project' }, 'untrusted'],
  ['untrusted: a link out of the workspace', { ...untrusted, folders: [at('linking')], searchPath: '' }, 'untrusted'],
  [
    'untrusted: a workspace opened through a link',
    { ...untrusted, folders: [at('alias')], setting: at('project/tools/own') },
    'untrusted',
  ],
];
for (const [name, changes, kind] of NOT_FOUND) {
  test(name, () => assert.deepEqual(locateServer({ ...USUAL, ...changes }), { kind }));
}
