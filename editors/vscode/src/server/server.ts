// Starts, restarts and stops the language server.

import { homedir } from 'node:os';
import * as path from 'node:path';

import * as vscode from 'vscode';

import { messageOf } from '../errors';
import { Client } from './client';
import { locateServer } from './locate';
import { ADVICE, type Problem } from './problems';

export type Status =
  | { kind: 'starting' }
  | { kind: 'running'; client: Client; executable: string }
  | { kind: 'stopped'; problem: Problem };

const AUTOMATIC_RESTARTS = 3;

export class Server {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeStatus = this.changed.event;
  status: Status = { kind: 'starting' };

  private client: Client | undefined;
  private crashes = 0;

  constructor(
    private readonly log: vscode.LogOutputChannel,
    private readonly extensionFolder: string,
  ) {}

  restart(): Promise<void> {
    this.crashes = 0;
    return this.replace();
  }

  /** For a caller that may have only just woken the server, or restarted it. Throws if it does not start. */
  async whenRunning(): Promise<{ client: Client; executable: string }> {
    while (this.status.kind === 'starting') {
      await new Promise<void>((resolve) => {
        const listener = this.onDidChangeStatus(() => {
          listener.dispose();
          resolve();
        });
      });
    }
    if (this.status.kind !== 'running') throw new Error('mie-lsp is not running. "Mie: Show Log" says why.');
    return this.status;
  }

  async stop(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    await client?.close();
  }

  private async replace(): Promise<void> {
    const attempt: Status = { kind: 'starting' };
    this.setStatus(attempt);
    await this.stop();
    // Of restarts that overlap, only the last goes on.
    if (this.status === attempt) await this.start();
  }

  private async start(): Promise<void> {
    const { isTrusted, workspaceFolders = [] } = vscode.workspace;
    const folders = workspaceFolders.filter(({ uri }) => uri.scheme === 'file').map(({ uri }) => uri.fsPath);
    // VS Code withholds the workspace's value of this setting until the workspace is trusted.
    const setting = vscode.workspace.getConfiguration('mie').get('server.path');
    const location = locateServer({
      setting: typeof setting === 'string' ? setting.trim() : '',
      folders,
      trusted: isTrusted,
      searchPath: process.env.PATH ?? '',
      home: homedir(),
      bundled: path.join(this.extensionFolder, 'dist', 'server', 'mie-lsp'),
    });
    if (location.kind !== 'found') {
      this.giveUp(location.kind);
      return;
    }

    const { executable } = location;
    // Launchers such as pyenv's choose what to run from files in the working directory.
    const cwd = (isTrusted ? folders[0] : undefined) ?? this.extensionFolder;
    const client = new Client(executable, cwd, this.log, () => this.handleExit(client));
    this.client = client;
    this.log.info(`Starting ${executable}`);
    try {
      await client.start();
      if (this.client !== client) return;
      this.log.info(`Running version ${client.initializeResult?.serverInfo?.version ?? 'unknown'}`);
      this.setStatus({ kind: 'running', client, executable });
    } catch (error) {
      // After an exit, which is handled already, the error only says that the connection has closed.
      if (this.client !== client) return;
      this.log.error(messageOf(error));
      this.giveUp('failed');
    }
  }

  private handleExit(client: Client): void {
    if (this.client !== client) return;
    if (this.status.kind === 'running' && this.crashes++ < AUTOMATIC_RESTARTS) void this.replace();
    else this.giveUp('failed');
  }

  private giveUp(problem: Problem): void {
    void this.stop();
    this.log.warn(problem === 'failed' ? 'The server has stopped.' : ADVICE[problem].message);
    this.setStatus({ kind: 'stopped', problem });
  }

  private setStatus(status: Status): void {
    this.status = status;
    this.changed.fire();
  }
}
