import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';

import { Sandbox } from './sandbox';
import { step, until, withWorkbench } from './workbench';

const LIT_CONFIG = readFileSync(new URL('../../../../examples/lit/lit.cfg', import.meta.url), 'utf8');
const STALE = '; RUN: cat %s | filecheck %s\n\n; CHECK: {{^}}toy.old\ntoy.new\n';

test('a stale lit test fails at its line, and passes once it is updated', async (t) => {
  const sandbox = new Sandbox({ 'project/lit.cfg': LIT_CONFIG, 'project/a.mie': STALE, 'project/plain.mie': '' });
  sandbox.installServer('bin/mie-lsp');
  await withWorkbench(sandbox, { file: 'a.mie' }, async (workbench) => {
    const { page } = workbench;
    const row = (label: string) => page.locator(`.test-explorer .monaco-list-row[aria-label^="${label}"]`);

    await step(t, 'the failure is at the CHECK line', async () => {
      await page.locator('.testing-run-glyph').click();
      const mark = page.locator('.test-error-content-widget', { hasText: "Couldn't match" });
      await mark.waitFor({ state: 'attached' });
      const line = page.locator('.editor-instance .view-line', { hasText: 'CHECK:' });
      await until(async () => {
        const [one, other] = await Promise.all([mark.boundingBox(), line.boundingBox()]);
        return one !== null && other !== null && Math.abs(one.y - other.y) < other.height / 2;
      });
    });

    await step(t, 'the action on the RUN line writes the patterns', async () => {
      await workbench.goTo(1);
      await page.keyboard.press('Control+.');
      await page.locator('.action-widget .focused', { hasText: 'Update CHECK lines' }).waitFor();
      await page.keyboard.press('Enter');
      await page.locator('.view-line', { hasText: '{{^}}toy.new' }).waitFor();
    });

    await step(t, 'the Testing view follows the files, and runs them', async () => {
      sandbox.write('project/b.mie', '; RUN: true\n');
      await page.locator('.activitybar .codicon-test-view-icon').click();
      await row('b.mie').waitFor();
      await workbench.command('Test: Run All Tests');
      await row('a.mie (Passed)').waitFor();
      await row('b.mie (Passed)').waitFor();
      assert.equal(await row('plain').count(), 0);
      sandbox.write('project/b.mie', '');
      await until(async () => (await row('b.mie').count()) === 0);
    });
  });
});
