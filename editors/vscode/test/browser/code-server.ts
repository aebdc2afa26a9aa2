// Runs code-server on the loopback interface, with the packaged extension installed.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync } from 'node:fs';
import { createInterface } from 'node:readline';

import { findTool, type Sandbox } from './sandbox';

export interface CodeServer {
  url: string;
  stop(): Promise<void>;
}

const SETTINGS = {
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  // Playwright scrolls to reach a covered token, which would hide it under the sticky lines.
  'editor.scrollBeyondLastLine': false,
  'editor.stickyScroll.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.autoUpdate': false,
  'files.autoSave': 'off',
  'git.enabled': false,
  // Each provider of lenses that turns up makes those on show plain text for a moment, which loses a click.
  'merge-conflict.codeLens.enabled': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
};

export async function startCodeServer(sandbox: Sandbox, trusted: boolean, settings: object): Promise<CodeServer> {
  sandbox.write('data/User/settings.json', JSON.stringify({ ...SETTINGS, ...settings }));
  sandbox.write('config.yaml', 'auth: none\n');
  // conda-forge's launcher splits arguments at spaces, which the checkout's path may hold.
  copyFileSync(sandbox.vsix, sandbox.path('mie.vsix'));
  const program = findTool('code-server');
  const env = sandbox.prepareEnvironment();
  const common = [
    `--config=${sandbox.path('config.yaml')}`,
    `--user-data-dir=${sandbox.path('data')}`,
    `--extensions-dir=${sandbox.path('extensions')}`,
    '--disable-telemetry',
    '--disable-update-check',
  ];
  execFileSync(program, [...common, '--install-extension', sandbox.path('mie.vsix')], { env });

  const flags = ['--bind-addr=127.0.0.1:0', '--disable-proxy', ...(trusted ? ['--disable-workspace-trust'] : [])];
  // In a process group of its own, so that one signal also ends the extension host and the server.
  const child = spawn(program, [...common, ...flags], { env, detached: true, stdio: ['ignore', 'pipe', 'ignore'] });
  const kill = () => {
    if (child.pid !== undefined && child.exitCode === null) process.kill(-child.pid, 'SIGKILL');
  };
  const interrupt = () => process.exit(1);
  process.on('exit', kill).on('SIGINT', interrupt).on('SIGTERM', interrupt);
  const stop = async () => {
    process.off('exit', kill).off('SIGINT', interrupt).off('SIGTERM', interrupt);
    kill();
    if (child.exitCode === null) await once(child, 'exit');
  };

  for await (const line of createInterface({ input: child.stdout })) {
    const url = /listening on (http:\S+)/.exec(line)?.[1];
    if (url === undefined) continue;
    child.stdout.resume();
    return { url, stop };
  }
  throw new Error('code-server ended before it listened');
}
