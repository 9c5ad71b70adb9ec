import { comparison } from "./comparison-table.js";
import { fetchJson, fetchRecipes, matcher } from "./data.js";
import { element, remembered } from "./dom.js";
import { MOST_COMPARED, setPicks } from "./picks.js";

const MOST_SUGGESTIONS = 8;
const form = document.querySelector("#add");
const search = document.querySelector("#add-search");
const fetched = new Map();
let everyRecipe;
let shown = [];

const idsInAddress = () => [...new Set(new URLSearchParams(location.search).get("ids")?.split(",").filter(Boolean))];

function fetchRecipe(id) {
  if (!/^[a-z0-9][a-z0-9.-]*$/.test(id)) return null;
  if (!fetched.has(id)) fetched.set(id, fetchJson(`api/v1/recipes/${id}.json`).catch(() => (fetched.delete(id), null)));
  return fetched.get(id);
}

function choose(ids) {
  history.pushState(null, "", `?ids=${ids.join(",")}`);
  setPicks(ids);
  search.value = "";
  return show();
}

async function suggest() {
  const ids = shown.map(({ id }) => id);
  const query = search.value.trim();
  const recipes = query || shown.length ? await (everyRecipe ??= fetchRecipes()) : [];
  if (query !== search.value.trim()) return;
  const related = shown[0]?.related.map(({ id }) => id) ?? [];
  const offered = recipes.filter(query ? matcher(query) : ({ id }) => related.includes(id)).filter(({ id }) => !ids.includes(id));
  const button = ({ id, title }) => element("button", { type: "button", click: () => choose([...ids, id]).then(() => search.focus()) }, title);
  const buttons = offered.slice(0, MOST_SUGGESTIONS).map(button);
  document.querySelector("#suggestions").replaceChildren(...(query && !buttons.length ? ["No recipe matches."] : buttons));
}

async function show() {
  const address = location.search;
  const wanted = idsInAddress();
  const found = await Promise.all(wanted.slice(0, MOST_COMPARED).map(fetchRecipe));
  if (address !== location.search) return;
  shown = found.filter(Boolean);
  document.querySelector("#notice").textContent = [
    ...found.map((recipe, position) => !recipe && `The recipe “${wanted[position].slice(0, 150)}” could not be loaded.`),
    wanted.length > MOST_COMPARED && "Only the first four are shown.",
    shown.length === 1 && "Add another recipe to see the differences.",
  ].filter(Boolean).join(" ");
  const remove = (removed) => choose(shown.map(({ id }) => id).filter((id) => id !== removed));
  document.querySelector("#comparison").replaceChildren(shown.length ? comparison(shown, remove) : "");
  form.hidden = shown.length >= MOST_COMPARED;
  await suggest();
}

search.addEventListener("input", suggest);
form.addEventListener("submit", (event) => {
  event.preventDefault();
  document.querySelector("#suggestions button")?.click();
});
addEventListener("popstate", show);
if (!location.search && remembered.get("compare")) history.replaceState(null, "", `?ids=${remembered.get("compare")}`);
show();
