// The `.vsix` of `make dist`, on a machine with no Python and no other server.

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import * as path from 'node:path';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';

import { Sandbox } from '../browser/sandbox';
import { step, withWorkbench } from '../browser/workbench';

const DIST = fileURLToPath(new URL('../../../../dist', import.meta.url));
const PROGRAM = 'func.func @twice(%a: i32) -> i32 {\n\t%r = arith.addi %a, %a : i32\n\tfunc.return %r : i32\n}\n';

function only(folder: string, pattern: RegExp): string {
  const [name, ...others] = readdirSync(folder).filter((each) => pattern.test(each));
  assert(name !== undefined && others.length === 0, `expected one ${pattern.source} in ${folder}`);
  return path.join(folder, name);
}

function hidePython(sandbox: Sandbox): void {
  const [codeServer = ''] = sandbox.tools;
  const programs = ['/usr/bin', codeServer].flatMap((folder) => readdirSync(folder).map((name) => [name, folder] as const));
  mkdirSync(sandbox.path('tools'));
  for (const [name, folder] of new Map(programs)) {
    if (!/python|mie-lsp/.test(name)) symlinkSync(path.join(folder, name), sandbox.path(`tools/${name}`));
  }
  sandbox.tools = [sandbox.path('tools')];
}

test('the extension with its own server', async (t) => {
  const sandbox = new Sandbox({ 'project/a.mie': PROGRAM });
  sandbox.vsix = only(DIST, /\.vsix$/);
  hidePython(sandbox);
  await withWorkbench(sandbox, { file: 'a.mie' }, async (workbench) => {
    const { page } = workbench;

    await step(t, 'the debugger stops at a breakpoint, and goes on to the result', async () => {
      await workbench.status('check').waitFor();
      await workbench.goTo(3);
      await page.keyboard.press('F9');
      await page.locator('.glyph-margin-widgets .codicon-debug-breakpoint').waitFor();
      await workbench.lens('Debug').click();
      await page.locator('.quick-input-title', { hasText: '@twice' }).waitFor();
      await page.keyboard.type('21\n', { delay: 30 });
      await page.locator('.debug-variables .monaco-list-row', { hasText: '%r' }).getByText('42').waitFor();
      await page.keyboard.press('F5');
      await page.locator('.repl').getByText('42', { exact: true }).waitFor();
    });

    await step(t, 'a mistake gets a diagnostic', async () => {
      await workbench.token('%r').first().click();
      await page.keyboard.type('x');
      await workbench.squiggles.first().waitFor();
    });

    await step(t, 'check works on several cores', () => {
      const server = path.join(only(sandbox.path('extensions'), /mie/), 'dist', 'server', 'mie-lsp');
      for (let number = 0; number < 40; number++) {
        sandbox.write(`many/${number}.mie`, `${`${PROGRAM}; -----\n`.repeat(400)}toy.use %lost\n`);
      }
      const options = { cwd: sandbox.root, env: sandbox.prepareEnvironment(), encoding: 'utf8' } as const;
      const { status, stdout } = spawnSync(server, ['check', 'many'], options);
      assert.deepEqual([status, stdout.match(/undefined-register/g)?.length], [1, 40]);
      return Promise.resolve();
    });
  });
});
