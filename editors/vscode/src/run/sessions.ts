// The debug sessions that are going on. Their adapters are told of edits, which they cannot see until a save.

import * as vscode from 'vscode';

interface AdapterMessage {
  event?: string;
}

interface EditorMessage {
  command?: string;
  arguments?: { source?: { path?: string }; edited?: { path: string; text: string } };
}

/** The documents that have been edited since a run last stopped. */
const edited = new Set<string>();

/** Whether the line at which the editor believes the run to be stopped may be another one by now. */
export function isEditedSinceStop(document: vscode.TextDocument): boolean {
  return edited.has(document.uri.toString());
}

/** Whether the document is the active session's file, or the adapter's copy of it. */
export function isBeingDebugged({ uri }: vscode.TextDocument): boolean {
  const session = vscode.debug.activeDebugSession;
  if (session?.type !== 'mie') return false;
  const program = String(session.configuration.program);
  const paths = [vscode.Uri.file(program)];
  if (session.workspaceFolder) paths.push(vscode.Uri.joinPath(session.workspaceFolder.uri, program));
  return uri.scheme === 'debug' || paths.some(({ fsPath }) => fsPath === uri.fsPath);
}

export function trackSessions(): vscode.Disposable {
  const sessions = new Set<vscode.DebugSession>();
  const report = (document: vscode.TextDocument, isOpen: boolean) => {
    if (sessions.size === 0 || document.languageId !== 'mie' || document.uri.scheme !== 'file') return;
    edited.add(document.uri.toString());
    const edit = { path: document.uri.fsPath, text: isOpen ? document.getText() : undefined };
    // A session that is ending refuses it.
    for (const session of sessions) session.customRequest('mie/edited', edit).then(undefined, () => undefined);
  };
  return vscode.Disposable.from(
    vscode.debug.registerDebugAdapterTrackerFactory('mie', {
      createDebugAdapterTracker: (session) => ({
        onWillStartSession: () => sessions.add(session),
        onWillStopSession: () => sessions.delete(session),
        onWillReceiveMessage: attachUnsavedText,
        onDidSendMessage: ({ event }: AdapterMessage) => {
          if (event === 'stopped' || event === 'terminated') edited.clear();
        },
      }),
    }),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) report(document, true);
    }),
    vscode.workspace.onDidCloseTextDocument((document) => report(document, false)),
  );
}

/** `mie/edited` makes a detour through the window, so breakpoints can overtake the text that their lines count in. */
function attachUnsavedText({ command, arguments: request }: EditorMessage): void {
  if (command !== 'setBreakpoints' || request === undefined) return;
  const document = vscode.workspace.textDocuments.find(({ uri, isDirty }) => isDirty && uri.fsPath === request.source?.path);
  if (document) request.edited = { path: document.uri.fsPath, text: document.getText() };
}
