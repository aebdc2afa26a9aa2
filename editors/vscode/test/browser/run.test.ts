import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Sandbox } from './sandbox';
import { step, until, withWorkbench } from './workbench';

const PROGRAM = `func.func @share(%m: memref<3*i32>, %by: i32) -> i32 {
\t%i.last = arith.constant 2 : index
\t; The last element.
\t%v = memref.load %m[%i.last] : memref<3*i32>
\t%r = arith.div %v, %by : (i32, i32) -> i32
\tfunc.return %r : i32
}
`;

test('running and debugging with no launch.json', async (t) => {
  const sandbox = new Sandbox({ 'project/a.mie': PROGRAM });
  sandbox.installServer('bin/mie-lsp');
  await withWorkbench(sandbox, { file: 'a.mie' }, async (workbench) => {
    const { page } = workbench;
    const lens = (title: string) => page.locator('.codelens-decoration').getByText(title, { exact: true });
    const input = page.locator('.quick-input-box input');
    const asked = page.locator('.quick-input-title', { hasText: '@share(%m: memref<3*i32>, %by: i32)' });
    const printed = (text: string) => page.locator('.repl').getByText(text, { exact: true });
    const inline = async () => (await page.locator('.editor-instance .view-line').allTextContents()).join('').replace(/\s/g, '');
    const ended = () => page.locator('.debug-toolbar').waitFor({ state: 'hidden' });

    await step(t, 'Run asks for the arguments, and prints the result', async () => {
      await lens('Run').click();
      await asked.waitFor();
      await page.keyboard.type('[10, 20, 777] 7', { delay: 30 });
      await page.keyboard.press('Enter');
      await printed('111').waitFor();
      await ended();
    });

    await step(t, 'Debug remembers them, and stops at the op below a breakpoint', async () => {
      await workbench.token('%v').first().click();
      await workbench.goTo(3);
      await page.keyboard.press('F9');
      await page.locator('.glyph-margin-widgets .codicon-debug-breakpoint').waitFor();
      await lens('Debug').click();
      await asked.waitFor();
      assert.equal(await input.inputValue(), '[10, 20, 777] 7');
      await page.keyboard.press('Enter');
      await page.getByText('Paused on breakpoint').first().waitFor();
      await workbench.cursorOn(4);
    });

    await step(t, 'values show inline', async () => {
      await until(async () => (await inline()).includes('%i.last=2'));
      assert.doesNotMatch(await inline(), /%v=\d/);
    });
  });
});
