// The HTML of the graph's webview. Nothing from a document is ever part of it.

import { randomUUID } from 'node:crypto';

export function page(scriptAddress: string, styleAddress: string): string {
  const nonce = randomUUID();
  const policy = [
    "default-src 'none'",
    `script-src 'nonce-${nonce}'`,
    `style-src 'nonce-${nonce}'`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join('; ');
  return `<!DOCTYPE html>
<html lang="en">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <link rel="stylesheet" nonce="${nonce}" href="${styleAddress}">
  <title>Graph</title>
</head>
<body>
  <header>
    <p id="notice" role="status"></p>
    <p id="frames" role="status"></p>
    <button id="zoom-out" title="Zoom out" aria-label="Zoom out">−</button>
    <button id="zoom-in" title="Zoom in" aria-label="Zoom in">+</button>
    <button id="fit" title="Fit the whole graph">Fit</button>
  </header>
  <main id="canvas"></main>
  <script nonce="${nonce}" src="${scriptAddress}"></script>
</body>
</html>`;
}
