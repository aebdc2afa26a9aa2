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
    const input = page.locator('.quick-input-box input');
    const asked = page.locator('.quick-input-title', { hasText: '@share(%m: memref<3*i32>, %by: i32)' });
    const printed = (text: string) => page.locator('.repl').getByText(text, { exact: true });
    const variable = (name: string) => page.locator('.debug-variables .monaco-list-row', { hasText: name });
    const inline = async () => (await page.locator('.editor-instance .view-line').allTextContents()).join('').replace(/\s/g, '');
    const ended = () => page.locator('.debug-toolbar').waitFor({ state: 'hidden' });

    await step(t, 'Run asks for the arguments, and prints the result', async () => {
      await workbench.lens('Run').click();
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
      await workbench.lens('Debug').click();
      await asked.waitFor();
      assert.equal(await input.inputValue(), '[10, 20, 777] 7');
      await page.keyboard.press('Enter');
      await variable('%i.last').waitFor();
      await workbench.cursorOn(4);
    });

    await step(t, 'values show inline, and follow a step', async () => {
      await until(async () => (await inline()).includes('%i.last=2'));
      assert.doesNotMatch(await inline(), /%v=\d/);
      await page.keyboard.press('F10');
      await until(async () => (await inline()).includes('%v=777'));
    });

    await step(t, 'a memref expands, and a hover shows a register', async () => {
      // The list is drawn anew a moment after a step, which would lose the click.
      await variable('%v').waitFor();
      await variable('%m').click();
      await variable('[1]').getByText('20', { exact: true }).waitFor();
      await workbench.token('%i.last').first().hover();
      await page.locator('.debug-hover-widget').getByText('2', { exact: true }).waitFor();
      await page.keyboard.press('F5');
      await ended();
    });

    await step(t, 'F5 takes the function at the cursor, and a fault stops at its op', async () => {
      await workbench.token('%v').first().click();
      await page.keyboard.press('F5');
      await asked.waitFor();
      await input.fill('[1,2,3] 0');
      await page.keyboard.press('Enter');
      await variable('%by').getByText('0', { exact: true }).waitFor();
      await page.keyboard.press('F5');
      await page.locator('.exception-widget', { hasText: 'division by zero' }).waitFor();
      await workbench.cursorOn(5);
    });
  });
});
