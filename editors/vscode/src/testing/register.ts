// lit's tests in the Testing view. The server finds them, and runs them if the workspace is trusted.

import { stat } from 'node:fs/promises';
import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';

import * as vscode from 'vscode';

import { messageOf } from '../errors';
import type { Server } from '../server/server';
import { type FoundTest, replaceTests, testsIn } from './tree';

interface Result {
  status: 'passed' | 'failed' | 'skipped';
  output: string;
  failures: { line: number; message: string }[];
}

const LIT_CONFIG = '**/lit.{cfg,cfg.py,site.cfg,site.cfg.py}';
const MOST_AT_ONCE = 8;
const MOST_MS_TO_SAVE = 60_000;

export function registerTesting(server: Server): vscode.Disposable {
  // A controller adds the Testing view to the window, so there is none until a test is found.
  let controller: vscode.TestController | undefined;

  async function ask<Answer>(method: string, uri: vscode.Uri, token = new vscode.CancellationTokenSource().token): Promise<Answer> {
    // VS Code asks for trust as a run begins, and the server then starts anew.
    const { client } = await server.whenRunning();
    return client.sendRequest<Answer>(method, { file: { uri: uri.toString() } }, token);
  }

  function createController(): vscode.TestController {
    const created = vscode.tests.createTestController('mie.lit', 'Mie (lit)');
    created.refreshHandler = findAll;
    created.createRunProfile('lit', vscode.TestRunProfileKind.Run, (request, token) => runAll(created, request, token), true);
    return created;
  }

  async function find(place: vscode.Uri): Promise<void> {
    // A server that stops meanwhile is asked again when it is back.
    const found = await ask<FoundTest[]>('mie/findTests', place).catch(() => undefined);
    if (found?.length) controller ??= createController();
    if (found && controller) replaceTests(controller, place, found);
  }

  async function findAll(): Promise<void> {
    await Promise.all((vscode.workspace.workspaceFolders ?? []).map(({ uri }) => find(uri)));
  }

  async function runAll(owner: vscode.TestController, request: vscode.TestRunRequest, token: vscode.CancellationToken) {
    const excluded = new Set(request.exclude?.flatMap(testsIn));
    const included = request.include ?? [...owner.items].map(([, item]) => item);
    const waiting = [...new Set(included.flatMap(testsIn))].filter((test) => !excluded.has(test));
    const run = owner.createTestRun(request);
    for (const test of waiting) run.enqueued(test);
    const work = async () => {
      for (let test = waiting.shift(); test && !token.isCancellationRequested; test = waiting.shift()) {
        await runOne(run, test, token);
      }
    };
    try {
      await Promise.all(Array.from({ length: Math.min(MOST_AT_ONCE, availableParallelism()) }, work));
    } catch (error) {
      // The reason, such as a workspace that is not trusted, holds for all tests, and is told once.
      waiting.length = 0;
      if (!token.isCancellationRequested) void vscode.window.showErrorMessage(messageOf(error));
    } finally {
      run.end();
    }
  }

  async function runOne(run: vscode.TestRun, test: vscode.TestItem, token: vscode.CancellationToken): Promise<void> {
    const [uri, start] = [vscode.Uri.file(test.id), Date.now()];
    run.started(test);
    await untilSaved(uri);
    const { status, output, failures } = await ask<Result>('mie/runTest', uri, token);
    run.appendOutput(output.replaceAll('\n', '\r\n'), undefined, test);
    const messages = failures.map(({ line, message }) =>
      Object.assign(new vscode.TestMessage(message), { location: new vscode.Location(uri, new vscode.Position(line, 0)) }),
    );
    if (status === 'failed') run.failed(test, messages, Date.now() - start);
    else if (status === 'passed') run.passed(test, Date.now() - start);
    else run.skipped(test);
  }

  const files = vscode.workspace.createFileSystemWatcher('**/*.mie');
  const configs = vscode.workspace.createFileSystemWatcher(LIT_CONFIG, false, true);
  // A folder that comes or goes is reported, but not its files.
  const folders = vscode.workspace.createFileSystemWatcher('**', false, true);
  return vscode.Disposable.from(
    files,
    configs,
    folders,
    files.onDidCreate(find),
    files.onDidChange(find),
    configs.onDidCreate(findAll),
    configs.onDidDelete(findAll),
    folders.onDidCreate(async (uri) => {
      if ((await stat(uri.fsPath).catch(() => undefined))?.isDirectory()) await find(uri);
    }),
    folders.onDidDelete((uri) => controller && replaceTests(controller, uri, [])),
    server.onDidChangeStatus(() => server.status.kind === 'running' && findAll()),
    { dispose: () => controller?.dispose() },
  );
}

/** VS Code saves before a run, but begins the run without waiting for that. */
async function untilSaved(uri: vscode.Uri): Promise<void> {
  const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
  const saves = vscode.workspace.getConfiguration('testing').get('saveBeforeTest');
  if (!(document && saves)) return;
  // This returns at once if the editor's own save is under way.
  if (document.isDirty) await document.save();
  for (const end = Date.now() + MOST_MS_TO_SAVE; document.isDirty && !document.isClosed; ) {
    if (Date.now() > end) throw new Error(`lit reads the file, and ${vscode.workspace.asRelativePath(uri)} is not saved.`);
    await sleep(50);
  }
}
