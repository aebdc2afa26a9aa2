// The LSP client for one server executable.

import { createInterface } from 'node:readline';

import type * as vscode from 'vscode';
import {
  CloseAction,
  ErrorAction,
  ErrorCodes,
  LanguageClient,
  ResponseError,
  RevealOutputChannelOn,
  TransportKind,
} from 'vscode-languageclient/node';

import { OUTPUT_SCHEME } from '../output/panes';
import { isEditedSinceStop } from '../run/sessions';
import { showRefusal, trustOptions } from './trust';
import { TOO_OLD } from './version';

export class Client extends LanguageClient {
  constructor(executable: string, cwd: string, log: vscode.LogOutputChannel, onExit: () => void) {
    super(
      'mie',
      'Mie',
      { command: executable, transport: TransportKind.stdio, options: { cwd } },
      {
        documentSelector: [
          { language: 'mie', scheme: 'file' },
          { language: 'mie', scheme: 'untitled' },
          { language: 'mie', scheme: OUTPUT_SCHEME },
        ],
        initializationOptions: {
          blameView: true,
          changesView: true,
          configStatus: true,
          debugger: true,
          graphView: true,
          ...trustOptions(),
        },
        middleware: {
          sendRequest: (type, params, token, next) => next(type, params, token).catch(explainMissingMethod),
          provideInlineValues: (document, range, context, token, next) =>
            isEditedSinceStop(document) ? [] : next(document, range, context, token),
        },
        outputChannel: log,
        revealOutputChannelOn: RevealOutputChannelOn.Never,
        // The library logs all of stderr as errors, but the server's whole log goes there.
        stdioOptions: { stdout: forward(log), stderr: forward(log) },
        initializationFailedHandler: () => false,
        errorHandler: {
          error: () => ({ action: ErrorAction.Continue, handled: true }),
          closed: () => {
            onExit();
            return { action: CloseAction.DoNotRestart, handled: true };
          },
        },
      },
    );
    this.onNotification('mie/untrusted', ({ message }: { message: string }) => void showRefusal(message));
  }

  /** Ends the server in any state. The library refuses to stop one that has not finished starting. */
  async close(): Promise<void> {
    const child = this.serverProcess;
    try {
      await this.dispose();
    } catch {
      child?.kill();
    }
  }

  /**
   * For one failed start, the library would raise several notifications, and bury what the server
   * wrote under its own stack traces. Those are left to the log's Debug level.
   */
  override error(message: string, data?: unknown): void {
    if (this.isRunning()) super.error(message, data instanceof Error ? data.message : data, false);
    else this.debug(message, data, false);
  }
}

function explainMissingMethod(error: unknown): never {
  const isMissing = error instanceof ResponseError && error.code === ErrorCodes.MethodNotFound;
  throw isMissing ? new ResponseError(error.code, TOO_OLD) : error;
}

function forward(log: vscode.LogOutputChannel) {
  return (input: NodeJS.ReadableStream) => {
    createInterface({ input }).on('line', (line) => log.info(line));
  };
}
