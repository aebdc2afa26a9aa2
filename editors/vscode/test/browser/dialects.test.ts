import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Sandbox } from './sandbox';
import { step, withWorkbench } from './workbench';

const FILES = {
  'project/a.mie': 'toy.print "a"\nwave.sum\n',
  'project/mie.toml': 'dialects = ["wave.toml"] # ours\n',
  'project/wave.toml': 'name = "wave"\nops.sum = { opaque = true, source = "c/sum.c:1" }\n',
  'project/c/sum.c': '// Moved down since the import.\n\nMIE_OP_DEFINITION_BEGIN(mie_wave_sum, "sum")\n',
};

test("a project's own dialects", async (t) => {
  const sandbox = new Sandbox(FILES);
  sandbox.installServer('bin/mie-lsp');
  await withWorkbench(sandbox, { file: 'a.mie' }, async (workbench) => {
    const { page } = workbench;
    const warning = page.locator('.editor-instance .squiggly-warning');
    const offer = page.locator('.notification-toast', { hasText: 'Even Better TOML' });
    const tab = (name: string) => page.locator('.tab.active', { hasText: name });
    // The explorer's rows move as the new file shows up, so a tab is the surer way back.
    const goBack = async () => {
      await page.locator('.tab', { hasText: 'a.mie' }).click();
      await page.locator('.monaco-editor.focused[data-uri$="/a.mie"]').waitFor();
      await workbench.goTo(2);
    };

    await step(t, 'the quick fix drafts a dialect file, names it and opens it', async () => {
      await warning.waitFor();
      await page.keyboard.press('Control+.');
      await page.locator('.action-widget .focused', { hasText: 'Draft a dialect file' }).waitFor();
      await page.keyboard.press('Enter');
      await tab('toy.toml').waitFor();
      const settings = readFileSync(sandbox.path('project/mie.toml'), 'utf8');
      assert.equal(settings, 'dialects = ["wave.toml", "toy.toml"] # ours\n');
      await offer.waitFor();
      await goBack();
      await warning.waitFor({ state: 'detached' });
    });

    await step(t, 'a TOML extension is offered only once', async () => {
      // It may have gone by itself, so there may be no button to close it with.
      await workbench.command('Notifications: Clear All Notifications');
      await offer.waitFor({ state: 'detached' });
      await workbench.open('wave.toml');
      await goBack();
      assert.equal(await offer.count(), 0);
    });

    await step(t, 'hover links to the C', async () => {
      await page.keyboard.press('Control+K');
      await page.keyboard.press('Control+I');
      await page.locator('.monaco-hover a', { hasText: 'c/sum.c:3' }).click();
      await tab('sum.c').waitFor();
      await workbench.cursorOn(3);
    });
  });
});
