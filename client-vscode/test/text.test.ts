import assert from "node:assert/strict";
import { test } from "node:test";

import { type Content, highlighted } from "../src/markup";
import { asQuery, withoutIcons, withoutLinks } from "../src/text";

/** The text, with what is marked in brackets. */
function bracketed(content: Content): string {
  if (!content || typeof content === "string") {
    return content || "";
  }
  return "tag" in content ? `[${bracketed(content.children)}]` : content.map(bracketed).join("");
}

function marked(snippet: string, ...highlights: [number, number][]): string {
  return bracketed(highlighted({ snippet, highlights }));
}

test("highlights count code points", () => {
  assert.equal(marked("🦉 owl 支付", [2, 5], [6, 8]), "🦉 [owl] [支付]");
});

test("overlapping highlights neither repeat nor lose text", () => {
  assert.equal(marked("abcdef", [0, 3], [1, 2], [2, 5]), "[abc][de]f");
});

test("text keeps its look but loses the syntax of links and icons", () => {
  const text = "[run](command:x) $(bug) $&";
  const safe = withoutIcons(withoutLinks(text));
  assert.doesNotMatch(safe, /\]\(|\$\(/);
  assert.equal(safe.replaceAll("\u200b", ""), text);
});

test("a selection becomes one bounded line, cut between characters", () => {
  assert.equal(asQuery("  pool\n\t.acquire "), "pool .acquire");
  assert.equal(asQuery(`a${"🦉".repeat(600)}`), `a${"🦉".repeat(499)}`);
});
