// A language server that answers `mie/graph` with the DOT in the file that its first argument names.
// The second is its version.

import { readFileSync } from 'node:fs';

import { createProtocolConnection } from 'vscode-languageserver-protocol/node';

const connection = createProtocolConnection(process.stdin, process.stdout);
connection.onRequest('initialize', () => ({ capabilities: {}, serverInfo: { name: 'mock', version: process.argv[3] } }));
connection.onRequest('mie/graph', () => ({ dots: [readFileSync(process.argv[2], 'utf8')], line: null }));
connection.onRequest('shutdown', () => null);
connection.onNotification('exit', () => process.exit(0));
connection.listen();
