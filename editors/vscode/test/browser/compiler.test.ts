import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Sandbox } from './sandbox';
import { step, until, withWorkbench } from './workbench';

const example = (name: string) => readFileSync(new URL(`../../../../examples/compiler/${name}`, import.meta.url), 'utf8');

test("the project's compiler, once the workspace is trusted", async (t) => {
  const sandbox = new Sandbox({
    'project/budget.mie': example('budget.mie'),
    'project/mie.toml': example('mie.toml'),
    'project/minic.py': `open("ran", "w").close()\n${example('minic.py')}`,
  });
  sandbox.installServer('bin/mie-lsp');
  await withWorkbench(sandbox, { file: 'budget.mie', trusted: false }, async (workbench) => {
    const { page } = workbench;
    const pane = page.locator('.monaco-editor[data-uri^="mie-output:"]');
    const paneLine = (text: RegExp) => pane.locator('.view-line', { hasText: text }).first();

    await step(t, 'in Restricted Mode nothing runs, and a button leads to the remedy', async () => {
      await workbench.answer('the workspace is not trusted', 'Manage Trust');
      assert.equal(existsSync(sandbox.path('project/ran')), false);
      await page.getByRole('button', { name: /^Trust\b/ }).first().click();
      await until(() => existsSync(sandbox.path('project/ran')));
      await page.getByRole('button', { name: 'Close Modal Editor' }).click();
      await workbench.token('@area').click();
      await workbench.status('check').waitFor();
    });

    await step(t, 'Show Output opens a pane with the witness', async () => {
      await workbench.command('Mie: Show Output');
      await page.locator('.quick-input-list').getByText('renumber', { exact: true }).waitFor();
      await workbench.pick('O2', 'O2');
      await paneLine(/results\sdiffer\sfor\s@remaining/).waitFor();
      await paneLine(/constant\s105/).waitFor();
    });

    await step(t, 'the pane is navigable, and lines up with its input', async () => {
      await paneLine(/func.return\s%twice/).getByText('%twice').click();
      await page.keyboard.press('F12');
      await workbench.cursorOn(15);
      await workbench.command('Mie: Show Changes');
      await page.locator('.monaco-diff-editor .editor.modified .view-line', { hasText: /constant\s105/ }).waitFor();
      await page.locator('.tab.active', { hasText: 'input ↔ output' }).locator('.codicon-close').click();
      await page.keyboard.press('Control+1');
      await page.locator('.monaco-editor.focused[data-uri$="/budget.mie"]').waitFor();
    });

    await step(t, 'it follows the unsaved text', async () => {
      await workbench.goTo(9);
      await page.keyboard.press('End');
      for (let left = 0; left < ' : i32'.length; left++) await page.keyboard.press('ArrowLeft');
      await page.keyboard.type('0');
      await paneLine(/constant\s1050/).waitFor();
    });

    await step(t, "the compiler's error is in the pane at once, and on its line after a save", async () => {
      await page.keyboard.press('End');
      await page.keyboard.insertText('\n%a = arith.constant 1 : i128\n%b = arith.addi %a, %a : i128');
      await paneLine(/of\san\searlier\srun/).waitFor();
      await workbench.squiggles.waitFor({ state: 'detached' });
      await page.keyboard.press('Control+S');
      await workbench.squiggles.waitFor();
      await page.keyboard.press('F8');
      await page.locator('.marker-widget', { hasText: 'the target has no i128 arithmetic' }).waitFor();
    });
  });
});
