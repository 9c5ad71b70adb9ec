// An option is a placement, described as a recipe is so that the filters read both, and worded as site/option_words.py does.
import { caveatsOf, contextIsEstimated, inSystemMemoryGib, raisesLimit } from "../answer/placement.js";
import { rough } from "../answer/speed.js";
import { say } from "../answer/tables.js";
import { compact, number } from "../dom.js";
import { searchable } from "../search.js";

const SAID_PROMPT_TOKENS = 2000;
const joined = (separator, ...parts) => parts.filter(Boolean).join(separator);

export function optionOf(placement, model, rig, { recipesById, models }, advice) {
  const { runnable, context, tps } = placement;
  const recipe = recipesById.get(runnable.recipe);
  const caveats = caveatsOf(placement).map((id) => (Object.hasOwn(advice.caveats, id) ? advice.caveats[id] : id));
  const own = {
    placement,
    recipe,
    model,
    on: rig,
    caveats,
    context,
    speed: tps,
    score: runnable.intelligence,
    date: recipe?.date ?? model.released,
  };
  return { ...(recipe ?? suggestion(runnable, model, models.get(model.id))), ...own };
}

function suggestion({ engine_label, quantization, vision, tools }, model, about) {
  const able = { ...model.capabilities, chat: true, vision, tools };
  const can = Object.keys(able).filter((name) => able[name]);
  const cannot = Object.keys(able).filter((name) => !able[name] && model.capabilities[name] !== null);
  return {
    about,
    text: searchable(engine_label, quantization),
    engine: engine_label,
    quantization,
    can,
    cannot,
    hasLaunch: true,
    ready: true,
  };
}

/** An estimate has a tilde. */
function figuresOf({ runnable: { intelligence, measured }, basis, prefillTps, deepTps }) {
  const tilde = (name) => (basis !== "estimated" && measured[name] ? "" : "~");
  return joined(
    ", ",
    intelligence !== null && say("intelligence", { points: `~${number(intelligence)}` }),
    prefillTps && say("reads", { seconds: tilde("prefill") + number(rough(SAID_PROMPT_TOKENS / prefillTps)) }),
    deepTps && say("deep", { tps: tilde("deep") + number(deepTps) }),
  );
}

/** The best pick, which comes first, is set against the next, and the others against it. */
export function tradeOf(pick, picks) {
  const rival = picks.find((each) => each !== pick);
  const [wait, other] = [pick, rival ?? pick].map(({ placement }) => number(rough(placement.seconds)));
  if (!rival) return say("alone", { wait });
  const gain = pick.score - rival.score;
  const points = Math.round(Math.abs(gain) * 10) / 10;
  const waits = say(wait === other ? "waits_alike" : "waits", { wait, other });
  return say(!points ? "level" : gain > 0 ? "gains" : "gives_up", {
    model: rival.model.name,
    points: number(points),
    waits,
  });
}

/** Returns {look, basis, speed, evidence, figures, origin, setup, warnings}. */
export function wordsFor({ placement, recipe, engine, quantization, context, caveats }) {
  const { runnable, tps, low, high } = placement;
  const offloaded = Math.round(inSystemMemoryGib(placement) * 10) / 10;
  const setup = joined(
    ", ",
    quantization,
    engine,
    context && say(contextIsEstimated(placement) ? "estimated_context" : "context", { context: compact(context) }),
    runnable.vision && say("vision"),
    runnable.speculative && say("speculative"),
    offloaded && say("offload", { gib: number(offloaded) }),
    runnable.download_gb ? say("download", { gb: number(runnable.download_gb) }) : say("unknown_download"),
  );
  const warnings = [...caveats, ...(raisesLimit(placement) ? [say("raises_limit")] : [])];
  const figures = figuresOf(placement);
  const caution = recipe?.kind === "conditional" && say("conditional");
  if (placement.basis !== "estimated") {
    const evidence = joined(" ", say("measured_on", recipe), caution);
    return {
      look: "measured",
      basis: say("measured"),
      speed: (recipe.approximate ? "≈" : "") + number(tps),
      evidence,
      figures,
      origin: "",
      setup,
      warnings,
    };
  }
  const [speed, evidence] = tps
    ? [`~${number(tps)}`, say("estimated", { low: number(low), high: number(high) })]
    : ["?", say("no_speed")];
  if (!recipe) {
    const origin = say(runnable.download_state === "unconfirmed" ? "is_unconfirmed" : "is_suggested");
    return { look: "suggested", basis: say("suggested"), speed, evidence, figures, origin, setup, warnings };
  }
  const [basis, origin] = placement.asWritten ? ["from_a_recipe", "is_a_recipe"] : ["adapted", "is_adapted"];
  return {
    look: "adapted",
    basis: say(basis),
    speed,
    evidence: joined(" ", evidence, caution),
    figures,
    origin: say(origin, recipe),
    setup,
    warnings,
  };
}
