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
      await page.keyboard.type('[10, 20, 777] x', { delay: 30 });
      await page.keyboard.press('Enter');
      await page.locator('.quick-input-message', { hasText: 'expected an integer, found `x`' }).waitFor();
      await page.keyboard.press('Backspace');
      await page.keyboard.type('7');
      await page.keyboard.press('Enter');
      await printed('111').waitFor();
      await printed('`@share([10, 20, 777], 7)` returned').waitFor();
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

const dump = (pass: string, factor: number) => `*** IR Dump After ${pass} ***
func.func @scale() -> i32 {
\t%k = arith.constant ${factor} : i32
\t%square = arith.mul %k, %k : (i32, i32) -> i32
\t%sum = arith.addi %square, %k : i32
\tfunc.return %sum : i32
}
`;

test('debugging one dump of a log that is being edited', async (t) => {
  const sandbox = new Sandbox({ 'project/a.mie.log': dump('A', 3) + dump('B', 5) });
  sandbox.installServer('bin/mie-lsp');
  await withWorkbench(sandbox, { file: 'a.mie.log', settings: { 'files.autoSave': 'off' } }, async (workbench) => {
    const { page } = workbench;
    const printed = (text: string) => page.locator('.repl').getByText(text);
    const variable = (name: string) => page.locator('.debug-variables .monaco-list-row', { hasText: name });
    const stoppedAt = (line: number) => page.locator('.debug-call-stack .line-number', { hasText: `${line}:` }).waitFor();
    const value = page.locator('.debug-hover-widget .value:visible');

    await step(t, 'a breakpoint in another dump is said to be off, and the run waits', async () => {
      await workbench.lens('Debug').nth(1).waitFor();
      await workbench.goTo(4);
      await page.keyboard.press('F9');
      await page.locator('.glyph-margin-widgets .codicon-debug-breakpoint').waitFor();
      await workbench.lens('Debug').nth(1).click();
      await printed('the breakpoint on line 4 is off').waitFor();
      await stoppedAt(10);
    });

    await step(t, 'a hover shows the value in this dump only', async () => {
      await page.keyboard.press('F10');
      await variable('%k').waitFor();
      await workbench.token('%k').first().hover();
      await page.locator('.monaco-hover:visible', { hasText: 'arith.constant 3' }).waitFor();
      assert.equal(await value.count(), 0);
      await workbench.token('%k').last().hover();
      await value.getByText('5', { exact: true }).waitFor();
    });

    await step(t, 'stops and new breakpoints follow unsaved lines above', async () => {
      await workbench.goTo(1);
      await page.keyboard.press('End');
      await page.keyboard.type('\n\n\n\n\n\n\n', { delay: 30 });
      await workbench.goTo(19);
      await page.keyboard.press('F9');
      // Only now has the adapter got the breakpoints.
      await printed('the breakpoint on line 11 is off').waitFor();
      await page.keyboard.press('F5');
      await stoppedAt(19);
      await variable('%square').getByText('25', { exact: true }).waitFor();
    });

    await step(t, 'a restart runs the same dump', async () => {
      await page.keyboard.press('F10');
      await stoppedAt(20);
      await page.keyboard.press('Control+Shift+F5');
      await stoppedAt(19);
      await variable('%square').getByText('25', { exact: true }).waitFor();
    });

    await step(t, 'after an edit of the function, the text that is running is shown', async () => {
      await workbench.goTo(17);
      await page.keyboard.press('End');
      await page.keyboard.type(' ; five', { delay: 30 });
      await page.keyboard.press('F10');
      await page.locator('.tab.active', { hasText: '(running) a.mie.log' }).waitFor();
      await printed('has been edited since the run began').waitFor();
      await workbench.cursorOn(20);
      await workbench.token('%sum').last().hover();
      await value.getByText('30', { exact: true }).waitFor();
    });
  });
});
