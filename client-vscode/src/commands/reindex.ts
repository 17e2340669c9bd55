import * as vscode from "vscode";

import { notify } from "../notify";
import type { Server } from "../server/server";
import { count } from "../text";

/** Rebuilds the index of every open folder. The status bar shows the progress. */
export async function reindex(server: Server): Promise<void> {
  const folders = vscode.workspace.workspaceFolders ?? [undefined];
  for (const folder of folders) {
    const { files, skipped } = await server.call("reindex", { workspace: folder?.uri.toString() });
    const done = `Reindexed ${count(files, "file")}${folder ? ` in ${folder.name}` : ""}`;
    if (skipped.length > 0) {
      notify.warning(`${done}, and skipped ${skipped.length}.`, {
        "Show Status": () => vscode.commands.executeCommand("memls.showStatus"),
      });
    } else {
      notify.info(`${done}.`);
    }
  }
}
