import assert from 'node:assert/strict';
import { test } from 'node:test';

import { Sandbox } from './sandbox';
import { step, until, withWorkbench } from './workbench';

const FILES = { 'project/a.mie': '%one = arith.constant 1 : i32\n' };

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test('from no server to a running one', async (t) => {
  const sandbox = new Sandbox({ ...FILES, 'project/notes.md': 'Text\n\n```mie\nfunc.return %fenced\n```\n\nand %prose\n' });
  await withWorkbench(sandbox, { file: 'a.mie' }, async (workbench) => {
    const { page } = workbench;
    const latest = () => sandbox.starts().at(-1)?.pid ?? assert.fail('no server was started');
    const field = page.locator('.settings-editor [data-key="mie.server.path"] input');
    const closeSettings = async () => {
      await page.getByRole('button', { name: 'Close Modal Editor' }).click();
      await field.waitFor({ state: 'hidden' });
    };

    await step(t, 'with none, it says how to install one and still highlights', async () => {
      await workbench.notification('pipx install .').getByRole('button', { name: 'Try Again' }).waitFor();
      await workbench.status('warning').waitFor();
      await workbench.token('arith.constant').waitFor();
    });

    await step(t, 'Open Setting shows the field, in this remote window too', async () => {
      await workbench.answer('pipx install .', 'Open Setting');
      await field.waitFor();
      await closeSettings();
      await workbench.command('Mie: Restart Server');
      await workbench.notification('pipx install .').waitFor();
    });

    await step(t, 'one that cannot start gives one message, and its output is in the log', async () => {
      sandbox.installServer('bin/mie-lsp', ['sh', '-c', 'echo no module named pygls >&2; exit 1']);
      await workbench.answer('pipx install .', 'Try Again');
      await workbench.notification('server failed').waitFor();
      await workbench.answer('server failed', 'Show Log');
      await page.locator('.output-view .view-line').first().waitFor();
      await until(() => sandbox.log().includes('no module named pygls'));
      await until(() => sandbox.log().includes('has stopped'));
      assert.doesNotMatch(sandbox.log(), /^\s+at /m);
      await workbench.command('View: Toggle Panel Visibility');
      assert.equal(sandbox.starts().length, 1);
    });

    await step(t, 'a click on the status item finds a new one, which is said to be old', async () => {
      sandbox.installMockServer('bin/mie-lsp', '0.1.0');
      await workbench.status('warning').click();
      await workbench.status('check').waitFor();
      await workbench.notification('version 0.1.0 is older').waitFor();
      await workbench.command('Mie: Compare with Saved');
      await workbench.notification('too old for this').waitFor();
      await workbench.command('Notifications: Clear All Notifications');
    });

    await step(t, 'a restart ends the old process, and prefers .venv', async () => {
      const old = latest();
      sandbox.installMockServer('project/.venv/bin/mie-lsp');
      await workbench.command('Mie: Restart Server');
      await until(() => latest() !== old && !isAlive(old));
      await workbench.status('check').waitFor();
      assert.equal(sandbox.starts().at(-1)?.name, 'project/.venv/bin/mie-lsp');
    });

    await step(t, 'a server that dies is started again', async () => {
      const old = latest();
      process.kill(old, 'SIGKILL');
      await until(() => latest() !== old);
      await workbench.status('check').waitFor();
    });

    await step(t, 'a new setting applies at once, and mending it takes the notice away', async () => {
      sandbox.write('project/.vscode/settings.json', '{"mie.server.path": "tools/nothing"}');
      await workbench.notification('names no executable').waitFor();
      await until(() => !sandbox.starts().some(({ pid }) => isAlive(pid)));
      await workbench.answer('names no executable', 'Open Setting');
      await until(async () => (await field.inputValue()) === 'tools/nothing');
      await field.fill('mie-lsp');
      await until(() => sandbox.starts().some(({ pid }) => isAlive(pid)));
      await closeSettings();
      await workbench.status('check').waitFor();
      sandbox.write('project/.vscode/settings.json', '{"mie.server.path": "tools/nothing"}');
      await workbench.notification('names no executable').waitFor();
      sandbox.write('project/.vscode/settings.json', '{}');
      await workbench.notification('names no executable').waitFor({ state: 'detached' });
    });

    await step(t, 'a Markdown fence is highlighted, and only the fence', async () => {
      await workbench.open('notes.md');
      await workbench.token('%fenced').waitFor();
      await workbench.token('and %prose').waitFor();
    });
  });
});

// A busy editor puts off part of its start-up, which includes making logs known to the output panel.
const HOLD_IDLE_WORK = `{
  const released = new Promise((resolve) => (globalThis.releaseIdleWork = resolve));
  globalThis.cancelIdleCallback = (handle) => (handle.isCancelled = true);
  globalThis.requestIdleCallback = (work) => {
    const handle = {};
    released.then(() => setTimeout(() => handle.isCancelled || work({ timeRemaining: () => 50 })));
    return handle;
  };
}`;

test('Show Log works in an editor that is still starting', async () => {
  const sandbox = new Sandbox(FILES);
  sandbox.installServer('bin/mie-lsp', ['false']);
  await withWorkbench(sandbox, { file: 'a.mie', script: HOLD_IDLE_WORK }, async (workbench) => {
    await workbench.status('warning').waitFor();
    await workbench.answer('server failed', 'Show Log');
    // The extension has handled the click by the time that it handles the next one.
    await workbench.status('warning').click();
    await until(() => sandbox.starts().length === 2);
    await workbench.page.evaluate('releaseIdleWork()');
    await workbench.page.locator('.output-view .view-line').first().waitFor();
  });
});

test('an untrusted workspace runs none of its servers until it is trusted', async () => {
  const sandbox = new Sandbox({ ...FILES, 'project/.vscode/settings.json': '{"mie.server.path": "../named"}' });
  sandbox.installMockServer('project/.venv/bin/mie-lsp');
  // Outside the workspace, so that only the withholding of the setting keeps it from running.
  sandbox.installMockServer('named');
  const started = () => sandbox.starts().map(({ name }) => name);

  await withWorkbench(sandbox, { file: 'a.mie', trusted: false }, async (workbench) => {
    await workbench.notification('only if you trust').getByRole('button', { name: 'Manage Trust' }).waitFor();
    assert.deepEqual(started(), []);

    sandbox.installMockServer('bin/mie-lsp');
    await workbench.command('Mie: Restart Server');
    await workbench.status('check').waitFor();
    assert.deepEqual(started(), ['bin/mie-lsp']);

    await workbench.page.locator('.statusbar-item', { hasText: 'Restricted Mode' }).click();
    await workbench.page.getByRole('button', { name: /^Trust\b/ }).first().click();
    await until(() => started().length > 1);
    assert.deepEqual(started(), ['bin/mie-lsp', 'named']);
  });
});
