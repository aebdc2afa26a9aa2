// Leaves `mie.toml` and dialect files to a TOML extension, and tells it of our schemas.

import * as path from 'node:path';

import { parse } from 'smol-toml';
import * as vscode from 'vscode';

const TOML_EXTENSION = 'tamasfe.even-better-toml';
const OFFERED = 'offeredTomlExtension';

interface Manifest {
  contributes: { tomlValidation: { fileMatch: string | string[]; url: string }[] };
}

export function registerSchemas(context: vscode.ExtensionContext): vscode.Disposable {
  // TOML extensions read these rules when they start. They take only absolute URLs, which
  // package.json cannot hold, and only a project's `mie.toml` tells which files are dialects.
  const rules = (context.extension.packageJSON as Manifest).contributes.tomlValidation;
  const urlOf = (relative: string) => vscode.Uri.joinPath(context.extensionUri, relative).toString();
  for (const rule of rules) rule.url = urlOf(rule.url);
  const dialects = { fileMatch: [] as string[], url: urlOf('dist/schemas/dialect.schema.json') };
  rules.push(dialects);

  const check = async (document: vscode.TextDocument | undefined) => {
    const patterns = await dialectPatterns();
    dialects.fileMatch = patterns.map(({ baseUri, pattern }) => path.posix.join(baseUri.path, pattern));
    if (document?.languageId !== 'plaintext') return;
    const selector = ['**/mie.toml', ...patterns].map((pattern) => ({ pattern }));
    if (vscode.languages.match(selector, document) > 0) await offerOnce(context.globalState);
  };
  void check(vscode.window.activeTextEditor?.document);
  return vscode.window.onDidChangeActiveTextEditor(async (editor) => {
    if (editor?.document.fileName.endsWith('.toml')) await check(editor.document);
  });
}

async function dialectPatterns(): Promise<vscode.RelativePattern[]> {
  const projects = await vscode.workspace.findFiles('**/mie.toml');
  return (await Promise.all(projects.map(dialectsOf))).flat();
}

async function dialectsOf(settings: vscode.Uri): Promise<vscode.RelativePattern[]> {
  const folder = vscode.Uri.joinPath(settings, '..');
  try {
    const { dialects } = parse(new TextDecoder().decode(await vscode.workspace.fs.readFile(settings)));
    const patterns = Array.isArray(dialects) ? dialects.filter((each) => typeof each === 'string') : [];
    return patterns.map((pattern) => new vscode.RelativePattern(folder, path.posix.normalize(pattern)));
  } catch {
    // The server reports what is wrong with the file.
    return [];
  }
}

async function offerOnce(state: vscode.Memento): Promise<void> {
  if (state.get(OFFERED) === true) return;
  await state.update(OFFERED, true);
  const message = 'With the extension Even Better TOML, Mie settings and dialect files get colour, completion and hover.';
  if ((await vscode.window.showInformationMessage(message, 'Install')) === 'Install') {
    await vscode.commands.executeCommand('workbench.extensions.installExtension', TOML_EXTENSION);
  }
}
