// Bundles the extension into dist/, with the licences of all that the bundles hold.

import { cp, readdir, readFile, rm, writeFile } from 'node:fs/promises';

import { build } from 'esbuild';

const common = { bundle: true, minify: true, metafile: true, outdir: 'dist', logLevel: 'warning' };

await rm('dist', { recursive: true, force: true });
const { metafile } = await build({
  ...common,
  entryPoints: { extension: 'src/extension.ts', 'layout-worker': 'src/graph/layout-worker.ts' },
  outExtension: { '.js': '.cjs' },
  platform: 'node',
  target: 'node20',
  external: ['vscode'],
});
await build({ ...common, entryPoints: ['src/webview/view.ts', 'src/webview/view.css'], target: 'es2022' });
await cp('../../schemas', 'dist/schemas', { recursive: true });
// `make dist` names the folder of a server that needs no Python.
if (process.env.BUNDLED_SERVER) await cp(process.env.BUNDLED_SERVER, 'dist/server', { recursive: true });

const packages = new Set(
  Object.keys(metafile.inputs).flatMap((input) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(input) ?? []),
);
const notices = [await readFile('../../LICENSE', 'utf8'), ...(await Promise.all([...packages].sort().map(notice)))];
await writeFile('dist/LICENSES.txt', notices.join(`\n${'-'.repeat(80)}\n\n`));

async function notice(folder) {
  const { name, version, license } = JSON.parse(await readFile(`${folder}/package.json`, 'utf8'));
  const file = (await readdir(folder)).find((entry) => /^licen[cs]e/i.test(entry));
  // Viz.js has no licence file; the banner of its bundle names the software inside it.
  const text = file
    ? await readFile(`${folder}/${file}`, 'utf8')
    : /\/\*!([^]*?)\*\//.exec(await readFile(`${folder}/dist/viz.js`, 'utf8'))[1];
  return `${name} ${version} (${license})\n\n${text}`;
}
