"""The answer for a rig: each model's best option, and the picks among them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from itertools import chain, compress
from typing import NamedTuple

from registry_site.answer.figures import Figures, figures_of
from registry_site.answer.fit import barrier
from registry_site.answer.picks import Rule
from registry_site.answer.placement import PROCESSOR, Placement, can_run, placements, tuning_of, usable_parts
from registry_site.answer.runnables import Runnable, least_gib, recipes_by_chip, suggestions_of
from registry_site.answer.sentences import say
from registry_site.answer.speed import tenths
from registry_site.answer.steps import agents_of, recipe_option_start, suggested_start
from registry_site.catalog.answers import Answer, Option, Pick, PickRole, PublishedRig, Purpose
from registry_site.catalog.published import ModelRow, PublishedRecipe, RecipeRow
from registry_site.derive.constants import CONSTANTS, Exchange
from registry_site.derive.intelligence import point_of
from registry_site.derive.platforms import platform_class
from registry_site.derive.rig import Rig, only_system
from registry_site.derive.start.installing import on_windows, platform_for_install
from registry_site.derive.throughput import gains_from_drafts, throughput_of
from registry_site.launch.engines import engine_named
from registry_site.launch.start import SYSTEM_NAMES, Start
from registry_site.records.hardware import Hardware


class Wishes(NamedTuple):
    context: int | None = None
    use: Purpose | None = None
    model: str | None = None
    weights: str | None = None
    """A file, tag or repository of that model."""

    @property
    def exchange(self) -> Exchange:
        """Whoever asks for a long context means to fill it."""
        c = CONSTANTS
        return c.coding if self.use == "coding" else c.chat._replace(deep=(self.context or 0) > c.deep_tokens)


NO_WISHES = Wishes()


class Adviser:
    """It keeps what like rigs share, so ask one adviser about them all."""

    def __init__(
        self,
        rows: Iterable[RecipeRow],
        models: Mapping[str, ModelRow],
        hardware: Mapping[str, Hardware],
        recipe: Callable[[str], PublishedRecipe],
    ) -> None:
        self.models = {model.id: model for model in sorted(models.values(), key=most_capable_first)}
        self.point = point_of([model.capability for model in models.values() if model.capability])
        self.suggestions = [each for model in models.values() for each in suggestions_of(model, self.point)]
        self.recipes_by_chip = recipes_by_chip(rows, models, hardware, self.point)
        self._recipe = recipe
        self._allowed: dict[object, list[bool]] = {}
        self._placed: dict[object, list[list[Placement]]] = {}
        # Beside most cards the processor is the same, and one rig is often asked about for several uses.
        self._on_processor = lru_cache(maxsize=16)(self._figures_on)
        self._ranked = lru_cache(maxsize=2)(self._rank)
        self._starts: dict[object, Start | None] = {}

    def answer(
        self,
        rig: Rig,
        wishes: Wishes = NO_WISHES,
        *,
        pick_steps: bool = True,
        all_steps: bool = False,
        most: int | None = None,
    ) -> Answer:
        """A picked model's row is its pick. With `wishes.model`, that row is the whole answer."""
        by_model = self.options(rig, wishes)
        picks = self.picks(by_model, wishes)
        rows = {id: own[0] for id, own in by_model.items()} | {each.runnable.model: each for each in picks.values()}
        if wishes.model:
            rows = {id: each for id, each in rows.items() if id == wishes.model}
            picks = self.rule(wishes).picks(list(rows.values()))
        picked, coding = {each.runnable.model for each in picks.values()}, wishes.use == "coding"
        listed = [each for place, (id, each) in enumerate(rows.items()) if most is None or place < most or id in picked]
        return Answer(
            rig=PublishedRig.of(rig),
            picks=[Pick(role=role, **vars(self.option(each, rig, pick_steps, coding))) for role, each in picks.items()],
            models=[self.option(each, rig, all_steps, coding) for each in listed],
            omitted=len(rows) - len(listed),
        )

    def other_downloads(self, option: Option, rig: Rig, wishes: Wishes, *, with_steps: bool = False) -> list[Option]:
        """The best option for each of the model's other weights, the smallest first."""
        best: dict[object, Figures] = {}
        for each in self.options(rig, wishes._replace(weights=None)).get(option.model, ()):
            if each.runnable.pickable or not each.runnable.recipe:
                best.setdefault(each.runnable.weights, each)
        coding = wishes.use == "coding"
        others = (
            self.option(each, rig, with_steps, coding) for weights, each in best.items() if weights != option.weights
        )
        return sorted(others, key=lambda other: (other.engine, other.download_gb or 0))

    def rule(self, wishes: Wishes) -> Rule:
        return Rule(wishes.exchange, self.point, wishes.context)

    def picks(self, by_model: Mapping[str, list[Figures]], wishes: Wishes) -> dict[PickRole, Figures]:
        """A model that was made only for coding is picked for chat only where no other runs."""
        every = [each for own in by_model.values() for each in own]
        general = {
            id for id in by_model if wishes.use == "coding" or "general" in (self.models[id].uses or ["general"])
        }
        rule = self.rule(wishes)
        return rule.picks([each for each in every if each.runnable.model in general]) or rule.picks(every)

    def options(self, rig: Rig, wishes: Wishes) -> dict[str, list[Figures]]:
        """By model and best first. The most capable model comes first."""
        ranked = self._ranked(rig, wishes.exchange, wishes.context, bool(wishes.weights))
        if not (wishes.use or wishes.weights):
            return ranked
        wished = {id: [each for each in own if self._is_wished(each.runnable, wishes)] for id, own in ranked.items()}
        return {id: own for id, own in wished.items() if own}

    def _rank(self, rig: Rig, exchange: Exchange, context: int | None, however_slow: bool) -> dict[str, list[Figures]]:
        by_model: dict[str, list[Figures]] = defaultdict(list)
        for part in usable_parts(rig):
            figures = self._on_processor if part.id == PROCESSOR else self._figures_on
            for each in figures(part, exchange, context, part is rig):
                if however_slow or each.was_run_here or not 0 < each.tps < CONSTANTS.slowest_listed_tps:
                    by_model[each.runnable.model].append(each)
        rule = Rule(exchange, self.point, context)
        return {id: rule.best_first(by_model[id]) for id in self.models if id in by_model}

    def _figures_on(self, rig: Rig, exchange: Exchange, context: int | None, is_whole: bool) -> list[Figures]:
        """Whether a download can run depends on the platform alone, and how it is placed on the memory alone."""
        # An engine cannot fit itself to some of several cards.
        may_offload = is_whole or rig.count == 1

        def place(runnable: Runnable) -> list[Placement]:
            return list(placements(runnable, rig, context, exchange.aim, may_offload))

        kinds = ((platform_class(part.device), gains_from_drafts(part.device)) for part in rig.parts)
        platform = rig.system, rig.id == PROCESSOR, *kinds
        if platform not in self._allowed:
            self._allowed[platform] = [can_run(each, rig) for each in self.suggestions]
        memory = context, exchange.aim, may_offload, rig.sizes, rig.reach, rig.default_limit_gib, rig.spare_ram_gib
        if memory not in self._placed:
            self._placed[memory] = list(map(place, self.suggestions))
        recipes = (place(each) for each in self.recipes_by_chip.get(rig.chips[0][0], ()) if can_run(each, rig))
        placed = chain(*recipes, *compress(self._placed[memory], self._allowed[platform]))
        throughput = throughput_of(rig)
        return [figures_of(each.on(rig), throughput, exchange) for each in placed]

    def _is_wished(self, runnable: Runnable, wishes: Wishes) -> bool:
        if wishes.weights and not (runnable.model == wishes.model and runnable.has_weights(wishes.weights)):
            return False
        return wishes.use is None or (runnable.vision if wishes.use == "vision" else runnable.tools)

    def runnables(self, rig: Rig) -> list[Runnable]:
        """The recipes for the rig's chips, and every download."""
        recipes = (each for chip, _ in rig.chips for each in self.recipes_by_chip.get(chip, ()))
        own = (each for each in recipes if dict(each.chips).keys() <= dict(rig.chips).keys())
        return [*own, *self.suggestions]

    def why_not(self, rig: Rig, wishes: Wishes) -> str:
        """For a model that has no option on the rig."""
        model = self.models[wishes.model or ""]
        wished = [each for each in self.runnables(rig) if each.model == model.id and self._is_wished(each, wishes)]
        words = {"model": wishes.weights or model.name, "rig": rig.label}
        if not wished:
            return say("nothing_for_use" if wishes.use else "nothing_to_run", **words, use=wishes.use)
        if wishes.context and model.max_context and wishes.context > model.max_context:
            return say("context_too_long", **words, tokens=f"{model.max_context:,}")
        allowed = [each for each in wished if not barrier(each.restrictions, rig)]
        if not allowed:
            return say("barred", **words, reason=barrier(wished[0].restrictions, rig))
        if not (allowed := [each for each in allowed if rig.system in each.systems]):
            return say("other_system", **words, system=SYSTEM_NAMES[rig.system])
        context = max(wishes.context or 0, CONSTANTS.least_context)
        if (least := min(filter(None, (least_gib(each, context) for each in allowed)), default=None)) is None:
            return say("unknown_memory", **words)
        if least <= (usable := rig.sizes[rig.reach - 1][1]):
            return say("too_slow", **words)
        sizes = {"gib": f"{tenths(least):,.1f}", "usable": f"{tenths(usable):,.1f}", "ram": f"{rig.system_gb:g}"}
        return say("too_large" if rig.shares_memory else "too_large_with_ram", **words, **sizes)

    def option(self, figures: Figures, rig: Rig, with_steps: bool, coding: bool = False) -> Option:
        placement, runnable, speed = figures.placement, figures.runnable, figures.speed
        start, agents = self.start(placement, rig) if with_steps else None, None
        if start and coding and placement.context:
            agents = agents_of(runnable, start, str(placement.context), rig.system == "windows")
        return Option(
            model=runnable.model,
            recipe=runnable.recipe,
            engine=runnable.engine,
            quantization=runnable.quantization,
            weights=runnable.weights,
            download_gb=runnable.download_gb,
            caveats=placement.caveats,
            speculative=runnable.speculative,
            vision=runnable.vision,
            context=placement.context,
            context_is_estimated=placement.context_is_estimated,
            offloaded_gib=tenths(placement.in_system_memory_gib),
            raises_limit=placement.raises_limit,
            intelligence=runnable.intelligence,
            basis=figures.basis,
            measured=figures.measured,
            decode_tps=speed and speed.typical,
            low=speed and speed.low,
            high=speed and speed.high,
            prefill_tps=figures.prefill_tps,
            deep_decode_tps=figures.deep_tps,
            wait_s=figures.wait_s,
            start=start,
            agents=agents,
            adapted=bool(runnable.recipe) and not placement.as_written,
            download_state=runnable.download_state,
        )

    def start(self, placement: Placement, rig: Rig) -> Start | None:
        runnable, tuning = placement.runnable, tuning_of(placement, rig)
        platform = platform_for_install(placement.rig if placement.rig.id == PROCESSOR else rig)
        only_here = placement.raises_limit or only_system(rig.device)
        key = runnable.model, runnable.name, *tuning.items(), platform, rig.system, only_here
        if key not in self._starts:
            model, start = self.models[runnable.model], None
            if runnable.recipe is None:
                start = suggested_start(runnable, model, tuning, platform)
            elif own := self._recipe(runnable.recipe).start:
                start = recipe_option_start(own, runnable, model, tuning, placement.rig.device)
            if start and rig.system == "windows":
                install = on_windows(start.install, engine_named(runnable.engine))
                start = start.model_copy(update={"systems": ("windows",), "install": install})
            elif start and only_here:
                start = start.model_copy(update={"systems": (rig.system,)})
            self._starts[key] = start
        return self._starts[key]


def most_capable_first(model: ModelRow) -> tuple[bool, float, str]:
    return model.capability is None, -model.capability.value if model.capability else 0, model.id
