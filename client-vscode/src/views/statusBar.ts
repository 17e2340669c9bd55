import * as vscode from "vscode";

import type { Health } from "../server/health";
import type { Server } from "../server/server";

const LOOKS: Record<Health["state"], { icon: string; command: string; background?: string }> = {
  starting: { icon: "loading~spin", command: "showLog" },
  missing: { icon: "cloud-download", command: "installServer", background: "warningBackground" },
  stopped: { icon: "error", command: "restartServer", background: "errorBackground" },
  indexing: { icon: "sync~spin", command: "showStatus" },
  failed: { icon: "error", command: "showStatus", background: "errorBackground" },
  ready: { icon: "book", command: "showStatus" },
};

export function showStatusBar(server: Server): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "memls";
  const update = () => {
    const { state, brief, detail } = server.health;
    const { icon, command, background } = LOOKS[state];
    item.text = `$(${icon}) memls: ${brief}`;
    item.tooltip = detail;
    item.command = `memls.${command}`;
    item.backgroundColor = background
      ? new vscode.ThemeColor(`statusBarItem.${background}`)
      : undefined;
  };
  update();
  item.show();
  return vscode.Disposable.from(item, server.onDidChangeHealth(update));
}
