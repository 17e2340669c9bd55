import type { Action, Content } from "../markup";

/** The DOM nodes for `content`. */
export function render(content: Content, act?: (action: Action) => void): Node[] {
  if (!content) {
    return [];
  }
  if (typeof content === "string") {
    return [document.createTextNode(content)];
  }
  if (!("tag" in content)) {
    return content.flatMap((child) => render(child, act));
  }
  const element = document.createElement(content.tag);
  const { action } = content;
  if (content.class) {
    element.className = content.class;
  }
  if (content.title) {
    element.title = content.title;
  }
  if (action) {
    element.addEventListener("click", () => act?.(action));
  }
  element.append(...render(content.children, act));
  return [element];
}
