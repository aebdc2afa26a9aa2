// Drives the editor in Chromium as a user would.

import type { TestContext } from 'node:test';

import { chromium, type FrameLocator, type Locator, type Page } from 'playwright-core';

import { startCodeServer } from './code-server';
import { findTool, type Sandbox } from './sandbox';

interface Options {
  /** The file of the workspace to open. */
  file: string;
  trusted?: boolean;
  settings?: object;
  /** Runs in the page before the editor loads. */
  script?: string;
}

/** Only ends a test that hangs; a loaded machine must never reach it. */
export const PATIENCE_MS = 180_000;

/** Runs `steps` in a fresh editor, then removes the editor and the sandbox. */
export async function withWorkbench(
  sandbox: Sandbox,
  { file, trusted = true, settings = {}, script }: Options,
  steps: (workbench: Workbench) => Promise<void>,
): Promise<void> {
  const server = await startCodeServer(sandbox, trusted, settings);
  try {
    const browser = await chromium.launch({
      executablePath: findTool('chromium'),
      args: ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'],
    });
    const page = await browser.newPage({ viewport: { width: 1280, height: 760 } });
    try {
      page.setDefaultTimeout(PATIENCE_MS);
      if (script !== undefined) await page.addInitScript(script);
      await page.goto(`${server.url}?folder=${encodeURIComponent(sandbox.path('project'))}`);
      const workbench = new Workbench(page);
      await workbench.open(file);
      await steps(workbench);
    } catch (error) {
      await page.screenshot({ path: 'failure.png' });
      throw error;
    } finally {
      await browser.close();
    }
  } finally {
    await server.stop();
    sandbox.remove();
  }
}

export class Workbench {
  constructor(readonly page: Page) {}

  get graph(): FrameLocator {
    return this.page.frameLocator('iframe.webview').frameLocator('#active-frame');
  }

  get squiggles(): Locator {
    return this.page.locator('.editor-instance .squiggly-error');
  }

  status(icon: 'check' | 'warning' | 'error'): Locator {
    return this.page.locator('.statusbar-item', { hasText: 'mie-lsp' }).locator(`.codicon-${icon}`);
  }

  notification(text: string): Locator {
    return this.page.locator('.notification-toast', { hasText: text });
  }

  /** Only a link takes a click. */
  lens(text: string): Locator {
    return this.page.locator('.codelens-decoration a', { hasText: text });
  }

  /** A piece of text that is highlighted as one token. */
  token(text: string): Locator {
    return this.page.locator('.editor-instance .view-line').getByText(text, { exact: true });
  }

  /** Clicks a button or a link of the only notification. */
  async answer(text: string, label: string): Promise<void> {
    const target = this.notification(text).getByText(label, { exact: true });
    await target.waitFor();
    await until(async () => (await this.page.locator('.notification-toast').count()) === 1);
    await target.click();
  }

  /** The palette lists only the commands that are enabled as it opens, so wait for their conditions first. */
  async command(title: string): Promise<void> {
    await this.page.keyboard.press('F1');
    await this.pick(`>${title}`, title);
  }

  async open(file: string): Promise<void> {
    await this.page.locator('.explorer-folders-view').getByText(file, { exact: true }).dblclick();
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${encodeURIComponent(file)}"]`).waitFor();
  }

  /** Takes the first match by the keyboard, since the rows are drawn anew as results come in, which can lose a click. */
  async pick(query: string, label: string): Promise<void> {
    await this.page.locator('.quick-input-box input').fill(query);
    await this.page.locator('.quick-input-list .focused .label-name').getByText(label, { exact: true }).waitFor();
    await this.page.keyboard.press('Enter');
  }

  /** Lines count from 1, as the editor shows them. */
  async goTo(line: number): Promise<void> {
    await this.page.keyboard.press('F1');
    await this.page.locator('.quick-input-box input').fill(`:${line}`);
    await this.page.locator('.quick-input-list').getByText(`Go to line ${line}`).waitFor();
    await this.page.keyboard.press('Enter');
    await this.cursorOn(line);
  }

  async cursorOn(line: number): Promise<void> {
    await this.page.locator('.statusbar-item', { hasText: `Ln ${line},` }).waitFor();
  }
}

export async function until(condition: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (!(await condition())) {
    if (Date.now() > deadline) throw new Error(`never came true: ${condition.toString()}`);
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
}

/** A subtest whose failure ends its parent, as the later steps build on it. */
export async function step(t: TestContext, name: string, body: () => Promise<void>): Promise<void> {
  let outcome: Promise<void> | undefined;
  await t.test(name, () => (outcome = body()));
  await outcome;
}
