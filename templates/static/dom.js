export const root = new URL("..", import.meta.url);

/** An element. Strings among the children become text, never markup. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

export const recipeLink = ({ id, title }) => element("a", { href: new URL(`recipes/${id}/`, root) }, title);

export const number = (value) =>
  value.toLocaleString("en", value < 1 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: value < 1000 ? 1 : 0 });

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** A browser may refuse storage. The site then works on without a memory. */
export const remembered = {
  get(key) {
    try {
      return localStorage.getItem(root.pathname + key) ?? "";
    } catch {
      return "";
    }
  },
  set(key, value) {
    try {
      localStorage.setItem(root.pathname + key, value);
    } catch {}
  },
};
