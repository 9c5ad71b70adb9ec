"""Which picks differ between two catalogs. Each report is a line of Markdown."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from registry_site.answer.adviser import Adviser, Wishes
from registry_site.catalog.answers import Pick
from registry_site.catalog.catalog import Catalog
from registry_site.catalog.published import HardwareRow, RecipeRow
from registry_site.derive.rig import Rig
from registry_site.maintain.diff.markdown import code, named
from registry_site.maintain.diff.speeds import LARGE_MOVE
from registry_site.parallel import available_cores, map_in_order
from registry_site.records.recipe import OtherDevices, RecipeHardware
from registry_site.records.text import counted, first_few

MOST_DEVICES_NAMED = 6
_MOST_IN_DETAIL = 10
_MOST_REPLACED_NAMED = 3


class Request(NamedTuple):
    """What a reader may ask about a device. `label` is Markdown, and empty where they ask for nothing more."""

    label: str
    wishes: Wishes = Wishes()
    cards: int = 1
    ram_gb: float | None = None
    others: tuple[OtherDevices, ...] = ()
    on_windows: bool = False


_OF_EVERY_DEVICE = (
    Request(""),
    *(Request(f"with `--use {use}`", Wishes(use=use)) for use in ("coding", "vision", "tools")),
)
_OF_COMMON_DEVICES = (
    Request("with `--context 128K`", Wishes(context=131_072)),
    Request("on Windows", on_windows=True),
)
_OF_COMMON_CARDS = (Request("with `--ram 128`", ram_gb=128), Request("with two cards", cards=2))
_BY_MODEL = "as the way to run its `--model`"


class Advice(NamedTuple):
    """A pick, as far as a reviewer must know it."""

    model: str
    name: str
    """Markdown: the model, its quantization, and the recipe or the engine."""
    fetched: tuple[str, ...]
    command: tuple[str, ...]
    decode_tps: float | None

    @property
    def what(self) -> str:
        return f"{self.name} ({named(self.fetched)})" if self.fetched else self.name


class Shift(NamedTuple):
    device: str
    label: str
    role: str
    before: Advice | None
    after: Advice | None

    @property
    def stays(self) -> bool:
        return bool(self.before and self.after and self.before.what == self.after.what)


class _Advising:
    """With `model`, it knows of that model alone, which is far quicker and gives the same way to run it."""

    def __init__(self, catalog: Catalog, model: str | None = None) -> None:
        models = {id: row for id, row in catalog.models.items() if model in (None, id)}
        self._hardware = catalog.hardware
        self._adviser = Adviser(catalog.rows, models, catalog.hardware, catalog.bare_recipe)

    def picks(self, id: str, question: Request) -> dict[str, Advice]:
        written = RecipeHardware(id=id, count=question.cards, ram_gb=question.ram_gb, others=question.others)
        rig = replace(Rig.recorded(written, self._hardware), on_windows=question.on_windows)
        return {pick.role: _advice(pick) for pick in self._adviser.answer(rig, question.wishes, most=0).picks}


def _advice(pick: Pick) -> Advice:
    steps = pick.start.steps if pick.start else ()
    fetched = filter(None, (pick.weights.repo, pick.weights.file, pick.weights.tag))
    name = code(" ".join(filter(None, (pick.model, pick.quantization))))
    name += f" by the recipe {code(pick.recipe)}" if pick.recipe else f" with {code(pick.engine)}"
    command = [
        *(f"{name}={value}" for step in steps for name, value in step.env.items()),
        *(part for step in steps for part in _flags_with_values(step.argv)),
        *(text for program in (pick.start.install if pick.start else ()) for text in vars(program).values()),
        f"context: {pick.context}",
    ]
    return Advice(pick.model, name, tuple(fetched), tuple(filter(None, command)), pick.decode_tps)


def _flags_with_values(argv: Iterable[str]) -> list[str]:
    parts: list[str] = []
    for word in argv:
        if parts and not word.startswith("-"):
            parts[-1] += f" {word}"
        else:
            parts.append(word)
    return parts


def shifts(
    before: Catalog, after: Catalog, devices: Collection[str], edited: Set[str], recipes: Collection[RecipeRow]
) -> list[Shift]:
    """Asks about the edited `devices`, and about every device if some models are `edited`. For the edited `recipes`
    it asks about the chips that they ran on, as a recipe is offered on no other."""
    shared, models = before.hardware.keys() & after.hardware.keys(), edited | {row.model for row in recipes}
    ran_on = {id for row in recipes for id in row.hardware.counts}
    chips = {side.hardware[id].chip or id for side in (before, after) for id in ran_on & side.hardware.keys()}
    asked = sorted(id for id in shared if edited or id in devices or (after.hardware[id].chip or id) in chips)
    if not asked:
        return []
    whole = _Advising(before), _Advising(after)
    alone = cache(lambda model: (_Advising(before, model), _Advising(after, model)))
    kept = sorted(before.models.keys() & after.models.keys())

    def on_device(id: str) -> list[Shift]:
        questions = dict.fromkeys(_OF_EVERY_DEVICE, whole)
        rows = [*before.by_hardware.get(id, ()), *after.by_hardware.get(id, ())]
        if rows or id in devices:
            of_cards = _OF_COMMON_CARDS if after.hardware[id].kind == "discrete" else ()
            rigs = [row.hardware for row in rows if row.model in models and row.hardware.id == id]
            own = [_as_run(rig) for rig in rigs if sum(rig.counts.values()) > 1 and shared >= rig.counts.keys()]
            questions |= dict.fromkeys([*_OF_COMMON_DEVICES, *of_cards, *own], whole)
            for model in (model for model in kept if model in models or id in devices):
                questions[Request(_BY_MODEL, Wishes(model=model))] = alone(model)
        found = []
        for question, sides in questions.items():
            old, new = (side.picks(id, question) for side in sides)
            found += [Shift(id, question.label, role, old.get(role), new.get(role)) for role in new | old]
        return [shift for shift in found if _differs(shift.before, shift.after)]

    return [shift for found in map_in_order(on_device, asked, available_cores()) for shift in found]


def _as_run(rig: RecipeHardware) -> Request:
    return Request("in a recipe's rig of several devices", cards=rig.count, ram_gb=rig.ram_gb, others=rig.others)


def _differs(old: Advice | None, new: Advice | None) -> bool:
    return not (old and new) or (old.what, old.command) != (new.what, new.command) or _speed_moves(old, new)


def _speed_moves(old: Advice, new: Advice) -> bool:
    slower, faster = sorted((old.decode_tps or 0, new.decode_tps or 0))
    return faster > slower * LARGE_MOVE


def pick_notes(found: list[Shift], hardware: Mapping[str, HardwareRow], edited: Collection[str]) -> Iterator[str]:
    """A line for each thing that readers will be told, however few they are. `hardware` is the base's.

    A device counts as common by its recipes in the base, which the change cannot alter. Picks of the `edited`
    models come first, as the others only make way for them or take their place.
    """
    if not found:
        return
    common_first = sorted(hardware, key=lambda id: (-hardware[id].recipe_count, id))

    def devices(group: Iterable[Shift]) -> str:
        ids = {shift.device for shift in group}
        return first_few([code(id) for id in common_first if id in ids], MOST_DEVICES_NAMED)

    yield f"**Picks change on {_reach(found):,} of {counted(len(hardware), 'device')}**: {devices(found)}."
    groups: dict[tuple[str | None, bool], list[Shift]] = defaultdict(list)
    for shift in found:
        groups[shift.after.what if shift.after else None, shift.stays].append(shift)

    def gravity(group: list[Shift]) -> tuple[bool, int, int]:
        is_edited = group[0].after and group[0].after.model in edited
        return not is_edited, -_reach(shift for shift in group if not shift.label), -_reach(group)

    for position, group in enumerate(sorted(groups.values(), key=gravity)):
        first, shown = group[0], [shift for shift in group if not shift.label] or group
        verb = "**stays, but changes**" if first.stays else "**becomes a pick**"
        lead = f"{first.after.what} {verb}" if first.after else "**A pick is lost**"
        details = [f"Devices: {devices(shown)}"] if position < _MOST_IN_DETAIL else []
        details += _edits(group) if first.stays else [_replaced(shown)] if details else []
        yield "\n  - ".join([f"{lead}: {_occasions(group)}.", *details])


def _reach(group: Iterable[Shift]) -> int:
    return len({shift.device for shift in group})


def _occasions(group: list[Shift]) -> str:
    """As in: best on 12 devices; with `--use coding` on 3."""
    by_role: dict[str, list[Shift]] = defaultdict(list)
    by_label: dict[str, list[Shift]] = defaultdict(list)
    for shift in group:
        (by_label[shift.label] if shift.label else by_role[shift.role]).append(shift)
    roles = ", ".join(f"{role} on {counted(_reach(each), 'device')}" for role, each in sorted(by_role.items()))
    asked = ", ".join(f"{label} on {_reach(each):,}" for label, each in sorted(by_label.items()))
    return "; ".join(filter(None, (roles, asked)))


def _replaced(group: list[Shift]) -> str:
    """Where only the weights differ, they are named too."""
    earlier: dict[str, list[Shift]] = defaultdict(list)
    for shift in group:
        old, new = shift.before, shift.after
        earlier["no pick" if not old else old.what if new and new.name == old.name else old.name].append(shift)
    most_first = sorted(earlier.items(), key=lambda item: -_reach(item[1]))
    return "Before: " + first_few([f"{name} on {_reach(each):,}" for name, each in most_first], _MOST_REPLACED_NAMED)


def _edits(group: list[Shift]) -> Iterator[str]:
    pairs = [(shift.device, shift.before, shift.after) for shift in group if shift.before and shift.after]
    gained = dict.fromkeys(part for _, old, new in pairs for part in new.command if part not in old.command)
    lost = dict.fromkeys(part for _, old, new in pairs for part in old.command if part not in new.command)
    for verb, parts in (("gain", gained), ("lose", lost)):
        if parts:
            yield f"Its steps {verb} {named(list(parts))}"
    if not (gained or lost) and any(old.command != new.command for _, old, new in pairs):
        yield "Its steps repeat or reorder their arguments"
    if moved := next((pair for pair in pairs if _speed_moves(*pair[1:])), None):
        device, old, new = moved
        yield f"Its speed moves, as from {old.decode_tps or 0:,g} to {new.decode_tps or 0:,g} tok/s on {code(device)}"
