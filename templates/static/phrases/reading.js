// Matches a phrase to devices, word for word.

const within = (words, all) => words.every((word) => all.includes(word));
const without = (words, ...unwanted) => words.filter((word) => !unwanted.flat().includes(word));
const firstMatch = (sources, text) => sources.map((source) => text.match(source)).find(Boolean);
const cut = (text, found) => `${text.slice(0, found.index)} ${text.slice(found.index + found[0].length)}`;
export const replaced = (text, source, replacement) => text.replace(new RegExp(source, "g"), replacement);
export const isCard = (device) => device?.kind === "discrete";

export function readPhrase(data, typed, ram) {
  const exact = exactly(data, typed.toLowerCase().trim());
  if (exact) return { matches: [{ entries: [exact], count: 1 }], ram };
  return readRewritten(data, ...withoutRam(data, rewritten(data, typed), ram));
}

export function rewritten(data, typed) {
  return data.rewrites.reduce((text, rewrite) => replaced(text, ...rewrite), typed.toLowerCase()).trim();
}

export function withoutRam(data, text, givenRam) {
  const inAllModules = (found) => (found[1] ?? 1) * found[2];
  const all = data.ram.map((source) => [...text.matchAll(source)]).find((found) => found.length) ?? [];
  const [said] = all.sort((one, other) => inAllModules(other) - inAllModules(one));
  return said ? [cut(text, said), givenRam || inAllModules(said)] : [text, givenRam];
}

function wordsIn(data, text) {
  return without(replaced(text, data.size, " ").match(new RegExp(data.word, "g")) ?? [], data.filler);
}

export function readRewritten(data, text, ram) {
  const mentions = [{ words: [], sizes: [] }];
  const namesACard = (mention) => isCard(matchOf(data, mention)?.entries[0]);
  for (const piece of text.split(new RegExp(data.separator))) {
    const [last, mention] = [mentions.at(-1), mentionIn(data, piece.trim())];
    const onlyASize = mention.sizes.length && !mention.words.length;
    if (namesACard(last) && namesACard(mention)) mentions.push(mention);
    else if (namesACard(last) && onlyASize && !isItsSize(data, mention, last))
      ram ||= mention.sizes[0] * (mention.count || 1);
    else mentions.splice(-1, 1, joined(last, mention));
  }
  const matches = mentions.map((mention) => matchOf(data, mention, ram));
  return matches.every(Boolean) ? { matches, ram } : null;
}

function isItsSize(data, size, card) {
  if (size.count > 1 && data.usual_module_gb.includes(size.sizes[0])) return false;
  const sized = matchOf(data, joined(card, size));
  return sized && (!data.usual_ram_gb.includes(size.sizes[0]) || overlap(sized, matchOf(data, card)));
}

export const overlap = (one, other) => one?.entries.some((entry) => other?.entries.includes(entry));

export function mentionIn(data, text) {
  const found = firstMatch(data.counts, text);
  const count = found && (data.count_words[found[1]] ?? Number(found[1]));
  if (found) text = cut(text, found).trim();
  const singular = wordsIn(data, replaced(text, data.plural, ""));
  return {
    words: count > 1 && named(data, singular).length ? singular : wordsIn(data, text),
    sizes: [...text.matchAll(data.size)].map((found) => Number(found[1])),
    count,
    exact: exactly(data, text),
  };
}

function joined(one, other) {
  return {
    words: [...one.words, ...other.words],
    sizes: [...one.sizes, ...other.sizes],
    count: one.count ?? other.count,
    exact: one.words.length && other.words.length ? null : (one.exact ?? other.exact),
  };
}

function exactly(data, text) {
  return data.devices.find((device) => device.exact.includes(text));
}

function matchOf(data, { words, sizes, count = 1, exact }, ram) {
  if (exact && sizes.every((size) => size === exact.memory_gb)) return { entries: [exact], count };
  if (ram && !sizes.length && within(words, data.memory_types)) words = [...words, "cpu"];
  const sized = (candidates, together = 1) =>
    candidates.filter(
      (device) =>
        sizes.every((size) => size === device.memory_gb * together) &&
        (sizes.length || isCard(device) || !ram || ram === device.memory_gb),
    );

  const strictly = named(data, words);
  const toldBySize = named(data, words, data.told_by_size).filter((device) => sizes.length || (ram && !isCard(device)));
  const readings = [sized(strictly), sized(strictly, count), sized(toldBySize)];
  const isOrdinary = (device) => !device.words.some((word) => data.unusual.includes(word));
  const fitting = [...readings.map((each) => each.filter(isOrdinary)), ...readings].find((each) => each.length);
  const isUsual = (device) => device.usual_for.some((name) => within(name, words));
  if (fitting) return { entries: fitting.sort((one, other) => isUsual(other) - isUsual(one)), count };

  const alike = strictly.length ? strictly.filter((device) => !isCard(device)) : ofTheMaker(data, words);
  const size = sizes[0] ?? (isCard(alike[0]) ? null : ram);
  if (!alike.length || !size) return null;
  const nearer = (one, other) =>
    !one.bandwidth_gb_s - !other.bandwidth_gb_s ||
    Math.abs(one.memory_gb - size) - Math.abs(other.memory_gb - size) ||
    one.bandwidth_gb_s - other.bandwidth_gb_s;
  return { entries: alike.sort(nearer).slice(0, 1), count, unlistedGb: size };
}

function named(data, words, implied = []) {
  const numbered = words.some((word) => word.match(data.model_number));
  return data.devices.filter(
    (device) =>
      within(words, device.words) &&
      without(words, data.vague, String(device.memory_gb)).length &&
      (within(device.variants, [...words, ...implied]) || !(numbered || device.kind === "cpu")),
  );
}

function ofTheMaker(data, words) {
  const vendors = Object.keys(data.makers).filter((vendor) => data.makers[vendor].some((word) => words.includes(word)));
  const rest = without(words, ...Object.values(data.makers), data.vague, data.variants);
  if (vendors.length !== 1 || new Set(rest).size > 1 || !rest.every((word) => word.match(data.model_number))) return [];
  return data.devices.filter(
    (device) => device.vendor === vendors[0] && isCard(device) === device.vendor in data.card_makers,
  );
}
