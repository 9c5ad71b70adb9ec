// The finder. Its whole state is the address; fit comes worked out from the build.
import { fetchRecipes, fetchRows } from "./data.js";
import { counted, element, remembered, speedText } from "./dom.js";
import { FILTERS, activeFilters, filtered, grouped, sorted } from "./filters.js";
import { showPicks } from "./picks.js";
import { estimatedSpeed, list, measuredSpeed, row, topPicks } from "./recipe-rows.js";
import { rigFor, rigPicker } from "./rig-picker.js";

const form = document.querySelector("#filters");
const answer = document.querySelector("#answer");
const tally = document.querySelector("#tally");
const answersByRig = new Map();
const loading = fetchRecipes().then(offerChoices);
let latest = 0;

const currentState = () => new URLSearchParams(location.search);
const aside = (...children) => element("p", { class: "aside" }, ...children);

function change(values, { replace = false } = {}) {
  const state = currentState();
  for (const [name, value] of Object.entries(values)) value ? state.set(name, value) : state.delete(name);
  const query = state.toString();
  history[replace ? "replaceState" : "pushState"](null, "", query ? `?${query}` : location.pathname);
  show();
}

const showRig = rigPicker((rig) => {
  remembered.set("rig", rig ? `${rig.device.id} ${rig.count}` : "");
  change({ rig: rig?.device.id, count: rig?.count });
});

function offerChoices(recipes) {
  for (const [field, column] of Object.entries({ family: "family", engine: "engine", quantization: "quantization", without: "caveats" })) {
    const values = [...new Set(recipes.flatMap((recipe) => recipe[column] ?? []))].sort((a, b) => a.localeCompare(b, "en", { numeric: true }));
    form.elements[field].append(...values.map((value) => new Option(value, value)));
  }
  return recipes;
}

async function answerFor(rig) {
  const path = `rigs/${rig.device.id}/${rig.count}.json`;
  if (!answersByRig.has(path)) {
    const [recipes, verdicts] = await Promise.all([loading, fetchRows(path)]);
    answersByRig.set(path, { verdicts, ...grouped(recipes, rig, verdicts) });
  }
  return answersByRig.get(path);
}

/** For each filter that is to blame, a button that drops it. */
function waysOut(state, countWithout) {
  const names = activeFilters(state);
  const button = (dropped, text) =>
    element("button", { type: "button", click: () => change(Object.fromEntries(dropped.map((name) => [name, ""]))) }, text);
  const helpful = names.map((name) => [name, countWithout(name)]).filter(([, count]) => count);
  const buttons = helpful.map(([name, count]) => button([name], `Loosen the ${FILTERS[name][0]} filter: ${counted(count, "recipe")}`));
  return [aside("No recipe passes these filters."), element("p", { class: "chips" }, buttons.length ? buttons : button(names, "Clear all filters"))];
}

function forAnyRig(recipes, state) {
  const found = filtered(recipes, state);
  tally.textContent = `${counted(found.length, "recipe")} on all hardware.`;
  if (!found.length) return waysOut(state, (name) => filtered(recipes, state, name).length);
  return [element("section", { id: "all" }, element("h2", {}, "Recipes on all hardware"), list(sorted(found, state.get("sort")), row))];
}

function forRig(state, rig, { verdicts, ...all }) {
  const usable = (except) => filtered([...all.measured, ...all.likely], state, except).length;
  const [measured, likely, excluded] = [all.measured, all.likely, all.excluded].map((group) => filtered(group, state));
  const listed = (group, makeRow) => list(sorted(group, state.get("sort")), makeRow);
  const elsewhere = (recipe) => (recipe.speed ? ` It measured ${speedText(recipe.speed, recipe.approximate)} tok/s (${recipe.kind}) on ${recipe.rig}.` : "");
  const likelyRow = (recipe) =>
    recipe.device === rig.device.id && recipe.count < rig.count
      ? row(recipe, measuredSpeed(recipe, `on ${recipe.rig}: `), `Fits: ${answer.dataset.onPart}.`)
      : row(recipe, estimatedSpeed(verdicts[recipe.needs]), `Should take ${verdicts[recipe.needs].reason}.${elsewhere(recipe)}`);
  const excludedRow = (recipe) => row(recipe, element("p", { class: "warning" }, `Not offered: ${verdicts[recipe.needs].reason}.`));
  const isFiltered = activeFilters(state).length > 0;

  tally.textContent = `${counted(measured.length, "recipe")} for ${rig.label}, and ${likely.length.toLocaleString("en")} more that should fit.`;
  const none = aside(isFiltered ? "None passes these filters." : "Nobody has sent in a recipe for this rig yet.");
  return [
    ...(!measured.length && !likely.length && isFiltered ? waysOut(state, usable) : []),
    element("section", { id: "measured" }, element("h2", {}, `Run on ${rig.label}`), topPicks(measured), measured.length ? listed(measured, row) : none),
    likely.length &&
      element(
        "section",
        { id: "likely" },
        element("h2", {}, "From other rigs, and should fit"),
        aside("A range is an estimate from memory bandwidth. The command may need other flags, or another build of its engine."),
        listed(likely, likelyRow),
      ),
    excluded.length && element("details", { id: "excluded" }, element("summary", {}, `${counted(excluded.length, "recipe")} that will not fit, and why`), listed(excluded, excludedRow)),
  ].filter(Boolean);
}

async function show() {
  const turn = ++latest;
  const state = currentState();
  const rig = rigFor(state.get("rig"), Number(state.get("count") ?? 1));
  showRig(rig);
  answer.setAttribute("aria-busy", true);
  try {
    const [recipes, groups] = await Promise.all([loading, rig && answerFor(rig)]);
    if (turn !== latest) return;
    for (const field of form.elements) field.value = state.get(field.name) ?? "";
    if (activeFilters(state).some((name) => name !== "q")) document.querySelector("#more-filters").open = true;
    answer.replaceChildren(...(rig ? forRig(state, rig, groups) : forAnyRig(recipes, state)));
    if (state.get("rig") && !rig) tally.prepend("The address names a device that is not here. ");
    showPicks();
  } catch (error) {
    tally.textContent = `The recipes could not be loaded (${error.message}). Reload the page to try again.`;
  }
  answer.setAttribute("aria-busy", false);
}

// Typing adds one step to the history, not one for each letter.
form.addEventListener("input", ({ target }) => change({ [target.name]: target.value }, { replace: target.name === "q" && currentState().has("q") }));
form.addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", show);

const [rememberedRig, rememberedCount] = remembered.get("rig").split(" ");
if (!location.search && rigFor(rememberedRig, 1)) change({ rig: rememberedRig, count: rememberedCount }, { replace: true });
else show();
