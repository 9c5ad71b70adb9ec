// An option's steps. Python has written them with a mark for each choice that depends on the rig.
import { fetchOnce } from "../data.js";
import { tuningOf } from "./placement.js";
import { PROCESSOR, platformForInstall } from "./rigs.js";

const escaped = (value) => new Option(value).innerHTML;

/** The list that parts/steps.html makes, in the form for the rig's system. */
export async function fetchSteps(placement, rig) {
  const { model, name, recipe, engine } = placement.runnable;
  const { mark, texts, lines } = await fetchOnce(`finder/steps/${model}.json`);
  const marks = new RegExp(mark.replace("{}", "(\\w+?)"), "g");
  const tuning = tuningOf(placement, rig);
  const install = recipe
    ? `install ${name}`
    : `install ${engine} ${placement.rig.id === PROCESSOR ? "cpu" : platformForInstall(rig)}`;
  const markup = [...texts[install], ...((placement.asWritten && texts[`${name} as written`]) || texts[name])]
    .map((position) => lines[position])
    .filter((line) => [...line.matchAll(marks)].every(([, choice]) => choice in tuning))
    .map((line) => line.replace(marks, (_, choice) => escaped(tuning[choice])));
  const steps = new DOMParser()
    .parseFromString(`<ol class="steps">${markup.join("\n")}</ol>`, "text/html")
    .querySelector("ol");
  const [shown, other] =
    rig.system === "windows" && steps.querySelector("[data-step=powershell]")
      ? [".in-powershell", ".in-posix, .in-bash"]
      : [".in-bash", ".in-powershell"];
  for (const form of steps.querySelectorAll(other)) form.remove();
  for (const step of placement.forCoding && placement.context ? [] : steps.querySelectorAll(".for-coding"))
    step.remove();
  for (const form of steps.querySelectorAll(shown)) form.classList.remove("in-powershell");
  return steps;
}
