// The answer to a question: quotes from notes, each with a citation that opens it.

import { badge, type Content, h, linkTo, muted, warningBadges } from "../markup";
import type { Memory, RecallResult } from "../protocol";
import { joined, place } from "../text";
import { prose } from "./prose";

export function recallReport(question: string, result: RecallResult): Content {
  return [
    h("h1", {}, question),
    result.stale && h("p", {}, muted("Indexing is under way, so the answer may be incomplete.")),
    result.memories.length > 0 ? result.memories.map(quote) : h("p", {}, result.summary),
  ];
}

function quote(memory: Memory): Content {
  const cited = { ...memory, line: memory.quoteLine };
  const replaces = memory.replaces && `replaces ${memory.replaces}`;
  return [
    h("h2", {}, memory.title, " ", badge(memory.kind), warningBadges(memory.flags)),
    h("blockquote", {}, prose(memory.text)),
    h("p", {}, linkTo(place(cited), cited), " ", muted(joined(memory.date, replaces))),
    memory.transcript && [
      h("p", {}, muted("To read the conversation that it came from:")),
      h("pre", {}, memory.transcript.command),
    ],
  ];
}
