// A note's Markdown, made readable. Paragraphs, lists, tables, emphasis and code keep their look;
// links and images are reduced to their words, and HTML is shown as it was written.

import { Lexer, type MarkedToken, type Token } from "marked";

import { type Content, h, table } from "../markup";

export function prose(markdown: string): Content {
  return converted(Lexer.lex(markdown));
}

function converted(tokens: Token[]): Content {
  // Without extensions, the lexer makes only its own kinds of token.
  return (tokens as MarkedToken[]).map(convert);
}

function convert(token: MarkedToken): Content {
  switch (token.type) {
    case "paragraph":
      return h("p", {}, converted(token.tokens));
    case "heading":
      return h("p", {}, h("strong", {}, converted(token.tokens)));
    case "blockquote":
    case "strong":
    case "em":
    case "del":
      return h(token.type, {}, converted(token.tokens));
    case "list":
      return h(token.ordered ? "ol" : "ul", {}, converted(token.items));
    case "list_item":
      return h("li", {}, converted(token.tokens));
    case "table":
      return table(
        token.header.map((cell) => converted(cell.tokens)),
        token.rows.map((row) => row.map((cell) => converted(cell.tokens))),
      );
    case "code":
      return h("pre", {}, token.text);
    case "codespan":
      return h("code", {}, token.text);
    case "br":
    case "hr":
      return h(token.type, {});
    case "link":
    case "text":
      return token.tokens ? converted(token.tokens) : token.text;
    case "escape":
    case "image":
      return token.text;
    case "def":
      return null;
    default:
      return token.raw;
  }
}
