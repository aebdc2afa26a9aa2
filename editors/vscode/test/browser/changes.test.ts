import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Sandbox } from './sandbox';
import { step, until, withWorkbench } from './workbench';

const example = (name: string) => readFileSync(new URL(`../../../../examples/${name}`, import.meta.url), 'utf8');
const constant = (name: string, value: number) =>
  `func.func @f() -> i32 {\n\t%${name} = arith.constant ${value} : i32\n\tfunc.return %${name} : i32\n}\n`;
const endless = (value: number) =>
  `*** IR Dump After P${value} ***\nfunc.func @f(%a: i32) {\n^again:\n\t%c = arith.constant ${value} : i32\n\tcf.br ^again\n}\n`;

test('what changed, in a log and against a file', async (t) => {
  const sandbox = new Sandbox({
    'project/a.mie.log': example('distance.mie.log'),
    'project/buffers.mie': example('buffers.mie'),
    'project/long.mie.log': [41, 42].map((value) => `*** IR Dump After P ***\n${constant('c', value)}`).join('') + 'said\n'.repeat(50_000),
    'project/new.mie': constant('b', 2),
    'project/old.mie': constant('a', 1),
    'project/slow.mie.log': Array.from({ length: 500 }, (_, value) => endless(value)).join(''),
  });
  sandbox.installServer('bin/mie-lsp');
  const settings = { 'diffEditor.useInlineViewWhenSpaceIsLimited': false, 'editor.autoClosingBrackets': 'never' };
  await withWorkbench(sandbox, { file: 'a.mie.log', settings }, async (workbench) => {
    const { page } = workbench;
    const diff = page.locator('.monaco-diff-editor');
    const entry = (text: string) => page.locator('.part.panel .monaco-list-row', { hasText: text });

    /** Waits for a diff editor that marks one line on each side, and closes it. */
    async function assertOneChange(before: RegExp, after: RegExp): Promise<void> {
      await diff.locator('.editor.original .view-line', { hasText: before }).waitFor();
      await diff.locator('.editor.modified .view-line', { hasText: after }).waitFor();
      await until(async () => (await diff.locator('.editor.modified .line-insert').count()) === 1);
      assert.equal(await diff.locator('.editor.original .line-delete').count(), 1);
      await page.locator('.tab.active .codicon-close').click();
      await diff.waitFor({ state: 'hidden' });
    }

    await step(t, 'a log opens as Mie, with a lens above each dump', async () => {
      await workbench.lens('first dump of @distance and @main').waitFor();
      assert.equal(await workbench.squiggles.count(), 0);
    });

    await step(t, 'the next dump that changed the function is past those that did not', async () => {
      await workbench.goTo(5);
      await workbench.command('Mie: Go to Next Changed Dump');
      await workbench.cursorOn(55);
    });

    await step(t, 'its lens opens both versions, with only the real change marked', async () => {
      await workbench.lens('1 op changed in @distance').first().click();
      await page.locator('.tab', { hasText: 'dump 3: After Renumber (renumber) ↔ dump 4' }).waitFor();
      await assertOneChange(/%4\s=\sarith.sub\s%1,\s%0/, /%4\s=\sarith.sub\s%0,\s%1/);
    });

    await step(t, 'the previous one, and the end of them', async () => {
      await workbench.goTo(68);
      await workbench.lens('first dump with errors').waitFor();
      await workbench.command('Mie: Go to Previous Changed Dump');
      await workbench.cursorOn(29);
      await workbench.command('Mie: Show Changes');
      await assertOneChange(/%from\s=\sarith.addi/, /%from\s=\sarith.constant/);
      await workbench.command('Mie: Go to Previous Changed Dump');
      await workbench.notification('no earlier dump changes @main').waitFor();
    });

    await step(t, 'the lens at the top finds the pass at fault, and ends on its op', async () => {
      await workbench.goTo(1);
      await workbench.lens('Find the pass at fault').click();
      await entry('culprit: dump 4: After BlockLayout (layout)').waitFor();
      await diff.locator('.editor.modified .monaco-editor.focused').waitFor();
      await workbench.cursorOn(8);
      await page.keyboard.press('Enter');
      await workbench.cursorOn(55);
    });

    await step(t, 'the witness is debugged on the earlier side', async () => {
      await entry('Debug before, in dump 3').click();
      await page.locator('.debug-variables .monaco-list-row', { hasText: '%1' }).waitFor();
      await workbench.cursorOn(37);
      await page.keyboard.press('F5');
      await page.locator('.debug-toolbar').waitFor({ state: 'hidden' });
      await page.keyboard.press('Control+Shift+E');
    });

    await step(t, 'a long log that is only previewed can be run, and stays open beside its changes', async () => {
      await page.locator('.explorer-folders-view').getByText('long.mie.log', { exact: true }).click();
      await workbench.lens('1 op changed in @f').first().click();
      await assertOneChange(/constant\s41/, /constant\s42/);
      await page.locator('.tab.active', { hasText: 'long.mie.log' }).waitFor();
      await workbench.lens('Run').first().click();
      await page.locator('.repl').getByText(/^4[12]\s*$/).waitFor();
    });

    await step(t, 'a long search shows its progress, and is cancelled', async () => {
      await workbench.open('slow.mie.log');
      await workbench.command('Mie: Find the Pass at Fault');
      const progress = workbench.notification('of 500');
      await progress.getByRole('button', { name: 'Cancel' }).click();
      await progress.waitFor({ state: 'hidden' });
    });

    await step(t, 'a file is compared with another', async () => {
      await workbench.open('new.mie');
      await workbench.command('Mie: Compare with File...');
      await page.locator('.quick-input-list').getByText('old.mie', { exact: true }).click();
      await assertOneChange(/%a\s=\sarith.constant\s1/, /%a\s=\sarith.constant\s2/);
    });

    await step(t, 'and with its saved version', async () => {
      await workbench.command('Mie: Compare with Saved');
      await workbench.notification('no change').waitFor();
      await page.keyboard.press('Control+A');
      await page.keyboard.insertText(constant('c', 3));
      await workbench.command('Mie: Compare with Saved');
      await assertOneChange(/%b\s=\sarith.constant\s2/, /%b\s=\sarith.constant\s3/);
    });

    await step(t, 'comments that were not touched are not marked', async () => {
      await workbench.open('buffers.mie');
      await workbench.goTo(6);
      await page.keyboard.press('End');
      for (let left = 0; left < ' : index'.length; left++) await page.keyboard.press('ArrowLeft');
      await page.keyboard.type('0');
      await workbench.command('Mie: Compare with Saved');
      await diff.locator('.editor.modified .view-line', { hasText: /Sums\sthe\ssamples/ }).waitFor();
      await assertOneChange(/constant\s256\s/, /constant\s2560\s/);
    });
  });
});
