// Picks the devices and the memory out of a description, whose other words need not be understood.
import { isCard, overlap, readRewritten, replaced, rewritten, withoutRam } from "./reading.js";

const isACard = (match) => isCard(match.entries[0]);
const sizesIn = (data, text) => [...text.matchAll(data.size)].map((found) => Number(found[1]));

function likeliestRam(data, text, sizes) {
  const modules = new Map([...text.matchAll(data.kit)].map(([, count, size]) => [Number(size), count]));
  const plausible = sizes.filter((size) => size <= data.most_unlabelled_ram_gb);
  return Math.max(0, ...plausible.map((size) => size * (modules.get(size) ?? 1)));
}

export function describe(data, given, givenRam) {
  const typed = replaced(replaced(given.toLowerCase(), data.trademarks, ""), data.gaps, " ").trim();
  const rest = data.like_a_card.reduce((text, part) => replaced(text, part, " "), typed);
  const [text, ram] = withoutRam(data, rewritten(data, rest), givenRam);
  return { text, ram, says: (source) => Boolean(typed.match(source)) };
}

function aroundNames(data, { text, says }) {
  const sources = [data.device, ...(says(data.a_mac) ? [data.apple_chip] : []), data.card_maker];
  const found = sources.map((source) => [...text.matchAll(source)]).find((all) => all.length) ?? [];
  const starts = [0, ...found.map((each) => each.index + each[0].length)];
  return [found.map((each) => each[0]), starts.map((start, place) => text.slice(start, found[place]?.index))];
}

export function readDescription(data, described) {
  if (!described.says(data.computer) && !described.says(data.wordy)) return null;
  const [names, gaps] = aroundNames(data, described);
  if (!names.length || described.says(data.no_card)) return withoutACard(data, described);
  const matches = [];
  for (const [place, name] of names.entries()) {
    const [before, after] = gaps.slice(place);
    const match = deviceNamed(data, name, sizesIn(data, place ? after : `${after} ${before}`), described);
    if (!match) return null;
    if (!place || (isACard(match) && before.match(data.and))) matches.push(match);
    else if (!overlap(match, matches.at(-1))) return null;
    else if (match.entries.length < matches.at(-1).entries.length) matches.at(-1).entries = match.entries;
  }
  if (gaps.some((gap) => gap.match(data.unknown_card))) return null;
  if (!matches.every(isACard)) return matches.length === 1 ? { matches, ram: described.ram } : null;
  const spare = sizesIn(data, described.text);
  for (const own of matches.map((match) => match.unlistedGb ?? match.entries[0].memory_gb)) {
    if (spare.includes(own)) spare.splice(spare.indexOf(own), 1);
  }
  return { matches, ram: described.ram || likeliestRam(data, described.text, spare) };
}

function deviceNamed(data, name, sizes, { text: whole, ram, says }) {
  const isLaptop = says(data.laptop);
  const read = (size) => {
    const text = size ? `${name} ${size}gb` : name;
    const match = readRewritten(data, text, ram)?.matches[0];
    return isLaptop && (!match || isACard(match)) ? readRewritten(data, `laptop ${text}`, ram)?.matches[0] : match;
  };
  const listed = (some) => some.map(read).find((match) => match && !match.unlistedGb);

  const alone = read();
  if (alone && !isACard(alone)) {
    if (!ram) return listed(sizes.toSorted((one, other) => other - one)) ?? read(likeliestRam(data, whole, sizes));
    const isSplit = says(data.of_the_card) && alone.entries[0].vendor !== "apple";
    return listed(sizes.filter((size) => isSplit && size >= ram).map((size) => size + ram)) ?? alone;
  }
  const isLabelled = ram || says(data.of_the_card);
  const sure = sizes.filter(
    (size) => size <= data.most_unlisted_card_gb && (isLabelled || !data.usual_ram_gb.includes(size)),
  );
  const soldWith = sizes.filter((size) => sure.includes(size) || !(isLaptop || (alone && !overlap(read(size), alone))));
  return listed(soldWith) ?? alone ?? (sure.length ? read(Math.min(...sure)) : null);
}

function withoutACard(data, { text, ram: saidRam, says }) {
  const unnamedCard =
    says(data.gaming) ||
    text.match(data.some_card) ||
    text.match(data.unknown_part) ||
    (says(data.mentions_a_card) && !says(data.integrated_graphics));
  if (!says(data.no_card) && (unnamedCard || !says(data.computer))) return null;
  const ram = saidRam || likeliestRam(data, text, sizesIn(data, text));
  const names = data.built_in.filter(([source]) => says(source)).map(([, name]) => name);
  const cpu = ["cpu", ...data.memory_types.filter(says)].join(" ");
  if (ram) names.push(...[...text.matchAll(data.channels)].map(([channels]) => `${cpu} ${channels}`), cpu);
  return names.map((name) => readRewritten(data, name, ram)).find(Boolean);
}
