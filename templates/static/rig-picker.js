import { element } from "./dom.js";

const POPULAR = 8;
const COUNT_WORDS = { a: 1, one: 1, two: 2, dual: 2, three: 3, four: 4, quad: 4, six: 6, eight: 8 };
const COUNT = new RegExp(`^(?:(\\d{1,2}) ?[x×*] ?|(\\d|${Object.keys(COUNT_WORDS).join("|")}) (?!gb))|(?: x| ?×) ?(\\d{1,2})$`);

const narrow = matchMedia("(max-width: 36rem)");
const search = document.querySelector("#rig-search");
const showAll = document.querySelector("#all-devices");
const counts = document.querySelector("#counts");
const devices = [...document.querySelectorAll("#devices a")].map((link) => ({
  link,
  id: link.dataset.id,
  label: link.textContent,
  words: link.dataset.words.split(" "),
  counts: link.dataset.counts.split(" ").map(Number),
}));

/** The rig that an address names. A count that has no answer of its own falls to the next one down. */
export function rigFor(id, count) {
  const device = devices.find((device) => device.id === id);
  if (!device) return null;
  count = device.counts.findLast((offered) => offered <= count) ?? 1;
  return { device, count, label: count > 1 ? `${count}× ${device.label}` : device.label };
}

function typed() {
  const text = search.value.toLowerCase().trim().replace(/^i have /, "");
  const [said, ...groups] = text.match(COUNT) ?? [""];
  const count = groups.find(Boolean);
  const words = text.replace(said, "").replace(/(\d)s\b/g, "$1").match(/[a-z]+|\d+/g) ?? [];
  const having = (test) => devices.filter((device) => words.every((word) => device.words.some((own) => test(own, word))));
  const exact = having((own, word) => own === word);
  const matches = exact.length ? exact : having((own, word) => own.startsWith(word));
  return { count: COUNT_WORDS[count] ?? Number(count ?? 1), matches, words, searching: words.length > 0 };
}

/** For hardware that has no record: the devices that share most of its words. */
function nearest(words) {
  const shared = (device) => words.filter((word) => word !== "gb" && device.words.includes(word)).length;
  const most = Math.max(1, ...devices.map(shared));
  return devices.filter((device) => shared(device) === most);
}

export function rigPicker(choose) {
  let rig = null;

  function showDevices() {
    const { matches, words, searching } = typed();
    const found = matches.length ? matches : nearest(words);
    const shown = searching || showAll.dataset.done ? found : devices.slice(0, rig && narrow.matches ? 0 : POPULAR);
    for (const device of devices) {
      device.link.hidden = !shown.includes(device) && (searching || device !== rig?.device);
      device.link.setAttribute("aria-current", device === rig?.device);
    }
    showAll.hidden = searching || shown.length === devices.length;
    document.querySelector("#no-device").hidden = matches.length > 0;
  }

  function pick(device) {
    const { count } = typed();
    search.value = "";
    delete showAll.dataset.done;
    choose(rigFor(device.id, count));
  }

  function showCounts() {
    counts.hidden = !rig;
    if (!rig) return;
    const hadFocus = counts.contains(document.activeElement);
    const button = (count) =>
      element("button", { type: "button", "aria-pressed": count === rig.count, click: () => choose(rigFor(rig.device.id, count)) }, `${count}×`);
    const several = rig.device.counts.length > 1;
    const forget = element("button", { type: "button", click: () => (choose(null), search.focus()) }, "Clear");
    counts.replaceChildren(...(several ? ["How many?", ...rig.device.counts.map(button)] : []), forget);
    if (hadFocus) counts.querySelector("[aria-pressed=true]")?.focus();
  }

  search.addEventListener("input", showDevices);
  search.form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { matches, searching } = typed();
    if (searching && matches.length) pick(matches[0]);
  });
  showAll.addEventListener("click", () => {
    showAll.dataset.done = "yes";
    showDevices();
    devices[0].link.focus();
  });
  for (const device of devices) {
    device.link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey) return;
      event.preventDefault();
      pick(device);
    });
  }

  return (chosen) => {
    rig = chosen;
    showDevices();
    showCounts();
  };
}
