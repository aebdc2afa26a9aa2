import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Sandbox } from './sandbox';
import { step, until, withWorkbench } from './workbench';

// With a byte-order mark, CRLF, and a character of two UTF-16 units before the mistake.
const PROGRAM = `\uFEFFfunc.func @twice(%x: i32) -> i32 {
\t%sum = arith.addi %x, %x : i32
\t~func.return(%sum) {note = "𝄞漢"} : (i32) -> ()
}
%bad = ~arith.constant() {note = "𝄞漢", value = 300 : i8} : () -> i8
`.replaceAll('\n', '\r\n');

const FILE = 'naïve #1.mie';

test('editing with the real server', async (t) => {
  const sandbox = new Sandbox({ [`project/${FILE}`]: PROGRAM });
  sandbox.installServer('bin/mie-lsp');
  await withWorkbench(sandbox, { file: FILE }, async (workbench) => {
    const { page, squiggles } = workbench;

    await step(t, 'a mistake gets a squiggle, exactly under it', async () => {
      await squiggles.waitFor();
      await until(async () => {
        const [squiggle, number] = await Promise.all([squiggles.boundingBox(), workbench.token('300').boundingBox()]);
        if (!squiggle || !number) return false;
        return Math.abs(squiggle.x - number.x) < 2 && Math.abs(squiggle.width - number.width) < 2;
      });
    });

    await step(t, 'hover shows the type and definition of a register', async () => {
      // The lens moves the lines down when it comes.
      await page.locator('.codelens-decoration a').first().waitFor();
      await workbench.token('%sum').last().hover();
      const hover = page.locator('.monaco-hover', { hasText: 'arith.addi' });
      assert.match(await hover.innerText(), /i32/);
      await page.mouse.move(900, 600);
      await hover.waitFor({ state: 'hidden' });
    });

    await step(t, 'go to definition', async () => {
      await workbench.token('%sum').last().click();
      await workbench.cursorOn(3);
      await page.keyboard.press('F12');
      await workbench.cursorOn(2);
    });

    await step(t, 'mending the mistake clears the squiggle', async () => {
      // The editor times a double click itself, so a busy one sees two single clicks.
      await workbench.token('300').click();
      await workbench.cursorOn(5);
      await page.keyboard.press('Control+D');
      await page.keyboard.type('30');
      await squiggles.waitFor({ state: 'detached' });
    });

    await step(t, 'a mistake in mie.toml is in the status item, Problems and the file, until it is mended', async () => {
      sandbox.write('project/mie.toml', 'dialect = []\n');
      await workbench.status('error').click();
      await page.locator('.markers-panel').locator('.marker-message', { hasText: 'dialect' }).click();
      await page.locator('.tab.active', { hasText: 'mie.toml' }).waitFor();
      await squiggles.first().waitFor();
      assert.equal(await workbench.notification('mie.toml').count(), 0);
      sandbox.write('project/mie.toml', '');
      await workbench.status('error').waitFor({ state: 'detached' });
    });

    await step(t, 'an untitled file is checked', async () => {
      await page.keyboard.press('Control+Alt+N');
      await page.locator('.tab.active', { hasText: 'Untitled' }).waitFor();
      await squiggles.waitFor({ state: 'detached' });
      await workbench.command('Change Language Mode');
      await workbench.pick('Mie', 'Mie');
      await workbench.status('check').waitFor();
      await page.keyboard.insertText('%a = arith.addi %nothing, %nothing : i32');
      await squiggles.first().waitFor();
    });
  });
});

test('Go to Symbol in Workspace takes a class and its member, before any Mie file is open', async () => {
  const sandbox = new Sandbox({
    'project/notes.txt': '',
    'project/person.mie': 'ivy.class @Person {\n\tivy.object-prop age get {\n\t}\n}\n',
  });
  sandbox.installServer('bin/mie-lsp');
  await withWorkbench(sandbox, { file: 'notes.txt' }, async (workbench) => {
    await until(() => sandbox.log().includes('Running'));
    await workbench.page.keyboard.press('F1');
    await workbench.pick('#Person.age', '@Person.age');
    await workbench.cursorOn(2);
  });
});
