// The script of the report panel: shows what it is sent, and passes clicks back.

import type { FromReport, Host, ToReport } from "./messages";
import { render } from "./render";

declare function acquireVsCodeApi(): Host<FromReport>;

const host = acquireVsCodeApi();

window.addEventListener("message", ({ data }: MessageEvent<ToReport>) => {
  const nodes = render(data.content, (action) => host.postMessage({ type: "action", action }));
  document.body.replaceChildren(...nodes);
  window.scrollTo(0, 0);
});
host.postMessage({ type: "loaded" });
