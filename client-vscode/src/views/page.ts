// The fixed page around a web view. Its policy allows our own script and styles, and nothing else.

import * as vscode from "vscode";

export function loadPage(
  webview: vscode.Webview,
  extension: vscode.Uri,
  name: "search" | "report",
  body = "",
): void {
  const address = (path: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(extension, path)).toString();
  const own = webview.cspSource;
  webview.options = { enableScripts: true, localResourceRoots: [extension] };
  webview.html = `<!doctype html>
    <html lang="en">
      <head>
        <meta charset="utf-8">
        <meta http-equiv="Content-Security-Policy"
              content="default-src 'none'; style-src ${own}; script-src ${own}">
        <link rel="stylesheet" href="${address("media/base.css")}">
        <link rel="stylesheet" href="${address(`media/${name}.css`)}">
        <script defer src="${address(`dist/${name}.js`)}"></script>
      </head>
      <body>${body}</body>
    </html>`;
}
