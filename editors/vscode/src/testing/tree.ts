// The items of the Testing view: a folder for each that holds tests, and a test for each file.

import * as path from 'node:path';

import * as vscode from 'vscode';

export interface FoundTest {
  uri: string;
  /** That of its first `RUN:` line. It counts from 0. */
  line: number;
}

/** Makes `found` the tests in a file or a folder. The other items stay, and so do their results. */
export function replaceTests(controller: vscode.TestController, place: vscode.Uri, found: FoundTest[]): void {
  const wanted = new Set(found.map((test) => addTest(controller, test).id));
  const prune = (items: vscode.TestItemCollection): void => {
    for (const [id, item] of [...items]) {
      const isInside = !path.relative(place.fsPath, id).startsWith('..');
      prune(item.children);
      if (isTest(item) ? isInside && !wanted.has(id) : item.children.size === 0) items.delete(id);
    }
  };
  prune(controller.items);
}

export function testsIn(item: vscode.TestItem): vscode.TestItem[] {
  return isTest(item) ? [item] : [...item.children].flatMap(([, child]) => testsIn(child));
}

function isTest(item: vscode.TestItem): boolean {
  return item.range !== undefined;
}

function addTest(controller: vscode.TestController, test: FoundTest): vscode.TestItem {
  const uri = vscode.Uri.parse(test.uri);
  const item = itemFor(controller, uri);
  item.range = new vscode.Range(test.line, 0, test.line, 0);
  return item;
}

function itemFor(controller: vscode.TestController, uri: vscode.Uri): vscode.TestItem {
  const parent = vscode.Uri.file(path.dirname(uri.fsPath));
  const isTop = !vscode.workspace.asRelativePath(uri).includes('/') || parent.fsPath === uri.fsPath;
  const siblings = isTop ? controller.items : itemFor(controller, parent).children;
  const item = siblings.get(uri.fsPath) ?? controller.createTestItem(uri.fsPath, path.basename(uri.fsPath), uri);
  siblings.add(item);
  return item;
}
