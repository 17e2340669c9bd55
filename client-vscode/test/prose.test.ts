import assert from "node:assert/strict";
import { test } from "node:test";

import type { Content } from "../src/markup";
import { prose } from "../src/reports/prose";

/** Elements as `tag{children}`, and text as it is. */
function outline(content: Content): string {
  if (!content || typeof content === "string") {
    return content || "";
  }
  return "tag" in content
    ? `${content.tag}{${outline(content.children)}}`
    : content.map(outline).join("");
}

test("Markdown keeps its structure", () => {
  assert.equal(
    outline(prose("Use `a < b` **now** & then")),
    "p{Use code{a < b} strong{now} & then}",
  );
  assert.equal(outline(prose("- one\n- *two*")), "ul{li{one}li{em{two}}}");
  assert.equal(outline(prose("```sh\nrm <x>\n```")), "pre{rm <x>}");
});

test("links and images are only their words, and HTML is only text", () => {
  assert.equal(outline(prose("[run](command:x) ![a cat](cat.png)")), "p{run a cat}");
  assert.equal(outline(prose("a <img src=x> b")), "p{a <img src=x> b}");
  assert.equal(outline(prose("<script>f()</script>")), "<script>f()</script>");
});
