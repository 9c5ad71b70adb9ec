// How a runnable is placed on a rig: its context, its devices, and what stays in system memory.
import { barrier, usageOn } from "./fit.js";
import { isIntegrated, PROCESSOR } from "./rigs.js";
import { constants as c, sum } from "./tables.js";

export const raisesLimit = ({ rig, usedGib, devices }) => rig.sharesMemory && usedGib / devices > rig.defaultLimitGib;
export const inSystemMemoryGib = ({ rig, usedGib, offloadedGib }) => (rig.id === PROCESSOR ? usedGib : offloadedGib);
export const contextIsEstimated = ({ runnable, context }) =>
  !runnable.footprint.sets_context && context !== runnable.context;
export const caveatsOf = (placement) => [
  ...new Set([...placement.runnable.caveats, ...(inSystemMemoryGib(placement) ? ["cpu-offload"] : [])]),
];

/** Whatever its memory. A recipe stays on the chips that it ran on. */
export function canRun(runnable, rig) {
  if (!runnable.systems.includes(rig.system)) return false;
  if (rig.id === PROCESSOR) return runnable.runs_without_gpu;
  if (runnable.recipe)
    return (
      rig.chips.size === runnable.chips.length && runnable.chips.every(([chip, count]) => rig.chips.get(chip) >= count)
    );
  if (runnable.speculative && !rig.parts.every((part) => part.gains_from_drafts)) return false;
  return (runnable.mixes_cards || rig.parts.length === 1) && !barrier(runnable, rig);
}

/** Each that could be the best. A context that is asked for is the least that will do. */
export function placements(runnable, rig, askedContext, goodContext, isWhole) {
  const longest = runnable.footprint.longest || Math.max(askedContext, goodContext);
  const least = Math.max(askedContext, Math.min(c.least_context, longest));
  const aim = Math.max(least, Math.min(goodContext, longest));
  const written = asWritten(runnable, rig);
  const found = written && written.context >= askedContext ? [written] : [];
  if (runnable.adaptable && least <= longest && (!written || written.context < aim)) {
    found.push(...fitted(runnable, rig, least, aim, isWhole || rig.sizes.length === 1));
  }
  return found;
}

function asWritten(runnable, rig) {
  const { needs, context } = runnable;
  const usage = needs && usageOn(needs, rig);
  return (
    usage && {
      ...usage,
      runnable,
      rig,
      context,
      tensorParallel: needs.in_step,
      asWritten: true,
      smallCache: false,
    }
  );
}

/** The aim on the devices, if need be with a smaller cache. Failing that, both a shorter context and offload. */
function* fitted(runnable, rig, least, aim, mayOffload) {
  const { footprint } = runnable;
  const share = footprint.small_cache_share;
  let devices, tensorParallel, usable, fixed, aToken;
  for ([devices, tensorParallel] of splits(runnable, rig)) {
    usable = Math.min(rig.sizes[devices - 1][1], rig.sizes[devices - 1][0] * (footprint.memory_share || 1));
    fixed = footprint.fixed_gib + c.overhead_gib_a_device * devices;
    aToken = footprint.gib_a_token * Math.max(1, tensorParallel / (footprint.cache_parts || tensorParallel));
    if (fixed + aToken * aim <= usable) break;
  }
  const holds = (context, part, limit) => fixed + aToken * context * part <= limit;

  function placed(context, smallCache, limit) {
    const wanted = fixed + aToken * context * (smallCache ? share : 1);
    const offloadedGib = Math.max(0, wanted - limit);
    const asWritten = Boolean(runnable.recipe) && !footprint.sets_context;
    return {
      runnable,
      rig,
      context,
      devices,
      usedGib: wanted - offloadedGib,
      offloadedGib,
      tensorParallel,
      asWritten,
      smallCache,
    };
  }

  for (const limit of new Set([Math.min(usable, rig.defaultLimitGib * devices), usable])) {
    if (holds(aim, 1, limit)) {
      const most = Math.min(footprint.longest, Math.max(runnable.context || c.contexts.at(-1), aim));
      const longer = c.contexts.filter(
        (size) => size <= most && holds(size, 1, limit - c.room_beside_a_long_context_gib),
      );
      return yield placed(Math.max(aim, ...longer), false, limit);
    }
    const sizes = [least, ...c.contexts, aim].filter(
      (size) => least <= size && size <= aim && holds(size, share, limit),
    );
    if (sizes.length) yield placed(Math.max(...sizes), share < 1, limit);
    if (sizes.includes(aim)) return;
  }
  const mostOffloaded = mayOffload ? Math.min(footprint.movable_gib, rig.spareRamGib) : 0;
  const between = c.contexts.filter((size) => least < size && size < aim);
  const offloading = [aim, ...between.reverse(), least].map((context) => placed(context, share < 1, usable));
  yield* offloading.filter(({ offloadedGib }) => offloadedGib > 0 && offloadedGib <= mostOffloaded).slice(0, 1);
}

/** The numbers of devices to try, each with how many are tensor-parallel. */
function splits({ footprint, needs, chips }, rig) {
  const parts = footprint.cache_parts;
  if (needs) {
    const devices = Math.min(needs.devices || sum(chips, ([, count]) => count), rig.sizes.length);
    return [[devices, parts && needs.devices === null ? devices : needs.in_step]];
  }
  if (!parts) return [[rig.reach, 1]];
  const dividing = [1, ...c.tensor_parallel_sizes].filter(
    (size) => size <= rig.reach && !(parts % size && size % parts),
  );
  const pipelines = Array.from({ length: rig.reach - dividing.at(-1) }, (_, more) => [dividing.at(-1) + 1 + more, 1]);
  return [...dividing.map((devices) => [devices, devices]), ...pipelines];
}

/** All in which one runnable's steps differ from one rig to the next. The value of a switch is empty. */
export function tuningOf(placement, whole) {
  const { rig, devices, tensorParallel } = placement;
  const isSomeCards = rig.id !== PROCESSOR && rig.parts.length < whole.parts.length;
  const most = rig.sizes[0][1];
  const raised = raisesLimit(placement) && most > rig.defaultLimitGib;
  const chosen = {
    context: placement.context,
    adapted: Boolean(placement.runnable.recipe) && !placement.asWritten,
    tensor_parallel: tensorParallel > 1 && devices,
    pipeline_parallel: tensorParallel < devices && devices,
    cards: isSomeCards && rig.label,
    one_card: isSomeCards && rig.sizes.length === 1,
    some_cards:
      isSomeCards &&
      rig.sizes.length > 1 &&
      rig.parts.flatMap((part) => Array(part.count).fill(part.memory_gb)).join(","),
    no_gpu: rig.id === PROCESSOR,
    integrated: isIntegrated(rig.parts[0]),
    small_cache: placement.smallCache,
    offload: placement.offloadedGib > 0,
    in_system_memory: inSystemMemoryGib(placement) > 0,
    limit_gib: raised && Math.trunc(most),
    limit_mib: raised && Math.trunc(most * 1024),
  };
  const made = Object.entries(chosen).filter(([, value]) => value);
  return {
    ...Object.fromEntries(made.map(([choice, value]) => [choice, value === true ? "" : value])),
    ...promptCaches(placement),
  };
}

/** Half of the system memory that is left goes to earlier prompts, and half to checkpoints. */
function promptCaches(placement) {
  const { rig, usedGib, context } = placement;
  const { gib_a_token, checkpoint_gib } = placement.runnable.footprint;
  const half =
    Math.max(0, rig.ramGb - c.offload_reserve_gib - (rig.sharesMemory ? usedGib : placement.offloadedGib)) / 2;
  const mib = Math.min(
    c.most_prompt_cache_mib,
    Math.trunc((half * 1024) / c.prompt_cache_step_mib) * c.prompt_cache_step_mib,
  );
  const limit = raisesLimit(placement) ? rig.sizes[0][1] : rig.defaultLimitGib;
  const onDevice =
    gib_a_token * (context || c.least_context) + checkpoint_gib + Math.min(mib / 1024, Math.max(0, limit - usedGib));
  const checkpoints = Math.min(c.most_checkpoints, Math.max(c.least_checkpoints, Math.trunc(half / checkpoint_gib)));
  return {
    prompt_cache_mib: mib,
    prompt_cache_mb_on_device: Math.ceil((onDevice / c.gib_a_gb) * 10) * 100,
    ...(checkpoint_gib && { checkpoints }),
  };
}
