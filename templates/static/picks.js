// The recipes that are ticked for comparing, kept from page to page.
import { counted, element, remembered, root } from "./dom.js";

export const MOST_COMPARED = 4;
const tray = element("aside", { class: "tray", "aria-label": "Recipes to compare", hidden: "" });
let picks = [];

export function setPicks(ids) {
  picks = ids;
  remembered.set("compare", ids.join(","));
  show();
}

export function showPicks() {
  picks = remembered.get("compare").split(",").filter(Boolean);
  show();
}

function show() {
  const boxes = document.querySelectorAll("[data-compare]");
  for (const box of boxes) {
    box.checked = picks.includes(box.dataset.compare);
    box.disabled = !box.checked && picks.length >= MOST_COMPARED;
  }
  tray.hidden = !picks.length || !boxes.length;
  const href = new URL(`compare/?ids=${picks.join(",")}`, root);
  tray.replaceChildren(
    element("a", { class: "button primary", href }, `Compare ${counted(picks.length, "recipe")}`),
    element("button", { type: "button", click: () => setPicks([]) }, "Clear"),
  );
}

document.body.append(tray);
document.addEventListener("change", ({ target }) => {
  const id = target.dataset.compare;
  if (id) setPicks(target.checked ? [...picks, id] : picks.filter((other) => other !== id));
});
