// The first run, and the events after which the server must be looked for again.

import * as vscode from "vscode";

import { notify } from "../notify";
import { messageOf } from "../text";
import type { Server } from "./server";

export function keepServerRunning(server: Server): vscode.Disposable {
  const restartIfAbsent = () => (server.running ? undefined : restartServer(server));
  void restartServer(server);
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration(async (change) => {
      if (change.affectsConfiguration("memls.server.path")) {
        await restartServer(server);
      } else if (change.affectsConfiguration("memls")) {
        await server.announceSettings();
      }
    }),
    vscode.workspace.onDidGrantWorkspaceTrust(restartIfAbsent),
    vscode.workspace.onDidChangeWorkspaceFolders(async () => {
      server.forgetClosedFolders();
      await restartIfAbsent();
    }),
  );
}

export async function restartServer(server: Server): Promise<void> {
  await server.restart();
  if (server.health.state === "missing") {
    offerInstall();
  }
}

export function offerInstall(): void {
  notify.info(
    "memls needs its server. Install the copy that came with this extension? " +
      "It goes into a private Python environment, with its dependencies from PyPI.",
    {
      Install: () => vscode.commands.executeCommand("memls.installServer"),
      "Set Path…": () =>
        vscode.commands.executeCommand("workbench.action.openSettings", "memls.server.path"),
    },
  );
}

export async function installServer(server: Server): Promise<void> {
  const abort = new AbortController();
  try {
    await vscode.window.withProgress(
      {
        location: vscode.ProgressLocation.Notification,
        title: "Installing the memls server…",
        cancellable: true,
      },
      (_progress, token) => {
        token.onCancellationRequested(() => abort.abort());
        return server.install(abort.signal);
      },
    );
  } catch (error) {
    if (!abort.signal.aborted) {
      notify.error(`memls was not installed. ${messageOf(error)}`, {
        "Show Log": () => server.log.show(),
      });
    }
    return;
  }
  const other = server.program?.source === "private environment" ? undefined : server.program;
  notify.info(`memls is installed.${other ? ` ${other.file} comes first, and stays in use.` : ""}`);
}
