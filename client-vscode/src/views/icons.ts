import * as vscode from "vscode";

import type { Node } from "../protocol";
import { warnings } from "../text";

const NOTE_ICONS: Record<string, string> = {
  decision: "law",
  preference: "heart",
  lesson: "lightbulb",
  fact: "info",
  "how-to": "checklist",
  event: "calendar",
};

const CODE_ICONS: Record<string, string> = {
  file: "file-code",
  trait: "symbol-interface",
  type: "symbol-interface",
  macro: "symbol-function",
};

export function kindIcon({ type, kind }: Pick<Node, "type" | "kind">): vscode.ThemeIcon {
  return new vscode.ThemeIcon(
    type === "note" ? (NOTE_ICONS[kind] ?? "note") : (CODE_ICONS[kind] ?? `symbol-${kind}`),
  );
}

export function warningIcon(): vscode.ThemeIcon {
  return new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground"));
}

export function iconOf(node: Node & { flags: readonly string[] }): vscode.ThemeIcon {
  return warnings(node.flags).length > 0 ? warningIcon() : kindIcon(node);
}
