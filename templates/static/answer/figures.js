// The figures of a placement: its speeds, and the wait by which it is ranked.
import { raisesLimit } from "./placement.js";
import { around, deepTps, estimateSpeed, isUnsure, prefillSeconds, rough } from "./speed.js";
import { constants as c } from "./tables.js";

const UNKNOWN = { basis: "estimated", tps: 0, low: null, high: null, prefillTps: null, deepTps: null, waitS: null };

/** The placement, with its figures. */
export function withFigures(placement, exchange) {
  const { runnable, rig, offloadedGib, tensorParallel } = placement;
  const { work, token_cost } = runnable;
  const measured = isAsMeasured(placement) && runnable.measured;
  const known = { ...placement, ...UNKNOWN, wasRunHere: Boolean(measured) };
  if (measured) {
    known.basis = basisOf(placement);
    Object.assign(
      known,
      known.basis === "estimated" ? around(measured.decode, c.dense_range) : { tps: measured.decode },
    );
  } else if (work) {
    const gain = runnable.recipe ? 1 : work.draft_gain;
    Object.assign(known, estimateSpeed(token_cost, rig.throughput, offloadedGib, tensorParallel, gain));
  }
  if (!work) return { ...known, prefillTps: measured?.prefill ?? null };

  const secondsFor = (gflop) => prefillSeconds(gflop, token_cost, rig.throughput, offloadedGib, tensorParallel);
  const usual = secondsFor(work.prompt_gflop);
  const prefill = measured?.prefill || rough(1 / usual);
  const deep =
    measured?.deep ||
    rough(deepTps(known.tps, work.deep_cache_gb / work.draft_gain, rig.throughput, tensorParallel), 0);
  const seconds = exchange.deep
    ? (exchange.prompt / prefill) * (secondsFor(work.turn_gflop) / usual) + exchange.reply / deep
    : exchange.prompt / prefill + exchange.reply / known.tps;
  return {
    ...known,
    prefillTps: prefill,
    deepTps: placement.context >= c.deep_tokens ? deep : null,
    seconds,
    waitS: Math.trunc(seconds * doubt(known, exchange) * 100 + 0.5) / 100,
  };
}

const isAsMeasured = ({ runnable: { needs }, rig, offloadedGib }) =>
  needs && (rig.sharesMemory || Math.abs(offloadedGib - needs.offloaded_gib) <= c.same_offload_within_gib);

function basisOf({ runnable: { hardware }, rig, asWritten }) {
  if (!asWritten) return "estimated";
  const isSame = hardware.length === rig.parts.length && rig.parts.every(({ id }) => hardware.includes(id));
  return isSame ? "measured" : "same-chip";
}

function doubt(each, exchange) {
  const { runnable, wasRunHere } = each;
  return (
    c.doubts.estimated ** !wasRunHere *
    c.doubts.unsure ** (isUnsure(each.rig.throughput, each.offloadedGib, each.tensorParallel) && !wasRunHere) *
    c.doubts.speculation ** Boolean(runnable.speculative) *
    c.doubts.short ** Math.max(0, Math.log2(exchange.aim / (each.context || c.least_context))) *
    c.doubts.drawback ** (runnable.drawbacks + raisesLimit(each) + each.smallCache / 2)
  );
}
