"""Matching a phrase to devices. `templates/static/phrases/reading.js` does the same, step for step."""

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from registry_site.answer.phrases import language
from registry_site.answer.phrases.language import DeviceName, pattern, rewritten, words_in

_MAKER_OF = {word: vendor for vendor, words in language.MAKERS.items() for word in words}
VAGUE = frozenset(("laptop", *language.MEMORY_TYPES)).union(*language.CARD_MAKERS.values())


class Mention(NamedTuple):
    """What a phrase says of one kind of device."""

    words: frozenset[str] = frozenset()
    sizes: tuple[float, ...] = ()
    number: int | None = None
    exact: DeviceName | None = None

    def joined(self, other: "Mention") -> "Mention":
        number = other.number if self.number is None else self.number
        exact = None if self.words and other.words else self.exact or other.exact
        return Mention(self.words | other.words, self.sizes + other.sizes, number, exact)


class Match(NamedTuple):
    entries: list[DeviceName]
    """The device that is meant, and then the other choices."""
    number: int
    unlisted_gb: float | None = None
    """The memory of a device that has no record. The entry is then one that resembles it."""


class NamedRig(NamedTuple):
    matches: list[Match]
    ram_gb: float | None


def read_phrase(typed: str, devices: Sequence[DeviceName], ram_gb: float | None = None) -> NamedRig | None:
    if exact := _exactly(typed.lower().strip(), devices):
        return NamedRig([Match([exact], 1)], ram_gb)
    text, ram_gb = without_ram(rewritten(typed), ram_gb)
    return read_rewritten(text, devices, ram_gb)


def read_rewritten(text: str, devices: Sequence[DeviceName], ram_gb: float | None) -> NamedRig | None:
    """None if any part of the text is not understood."""
    mentions = [Mention()]
    for piece in pattern(language.SEPARATOR).split(text):
        last, mention = mentions[-1], mention_in(piece.strip(), devices)
        after_a_card = is_a_card(_match(last, devices))
        if after_a_card and is_a_card(_match(mention, devices)):
            mentions.append(mention)
        elif after_a_card and mention.sizes and not mention.words and not _is_its_size(mention, last, devices):
            ram_gb = ram_gb or mention.sizes[0] * (mention.number or 1)
        else:
            mentions[-1] = last.joined(mention)
    matches = [match for mention in mentions if (match := _match(mention, devices, ram_gb))]
    return NamedRig(matches, ram_gb) if len(matches) == len(mentions) else None


def _is_its_size(size: Mention, card: Mention, devices: Sequence[DeviceName]) -> bool:
    """What may be the system's memory does not make it another card: "3080 + 16GB" is no laptop's 3080. Nor does
    it make more cards: "4060, 2x8GB" is one."""
    if (size.number or 1) > 1 and size.sizes[0] in language.USUAL_MODULE_GB:
        return False
    sized = _match(card.joined(size), devices)
    return bool(sized) and (size.sizes[0] not in language.USUAL_RAM_GB or overlap(sized, _match(card, devices)))


def overlap(one: Match | None, other: Match | None) -> bool:
    """Whether they may be the same device."""
    return bool(one and other and any(entry in other.entries for entry in one.entries))


def mention_in(text: str, devices: Sequence[DeviceName]) -> Mention:
    number = None
    if found := next(filter(None, (pattern(count).search(text) for count in language.COUNTS)), None):
        number = language.COUNT_WORDS.get(found[1]) or int(found[1])
        text = f"{text[: found.start()]} {text[found.end() :]}".strip()
    words, singular = words_in(text), words_in(pattern(language.PLURAL).sub("", text))
    if (number or 1) > 1 and _named(singular, devices):
        words = singular
    return Mention(words, tuple(map(float, pattern(language.SIZE).findall(text))), number, _exactly(text, devices))


def _exactly(text: str, devices: Sequence[DeviceName]) -> DeviceName | None:
    return next((device for device in devices if text in device.exact), None)


def without_ram(text: str, given_gb: float | None) -> tuple[str, float | None]:
    """System memory that was given apart from the text wins. Of two that it gives, the smaller is the card's."""
    for source in language.RAM:
        if found := max(pattern(source).finditer(text), key=_in_all_modules, default=None):
            return f"{text[: found.start()]} {text[found.end() :]}", given_gb or _in_all_modules(found) or None
    return text, given_gb


def _in_all_modules(ram: re.Match[str]) -> float:
    return int(ram[1] or 1) * float(ram[2])


def is_a_card(match: Match | None) -> bool:
    return match is not None and match.entries[0].kind == "discrete"


def _match(mention: Mention, devices: Sequence[DeviceName], ram_gb: float | None = None) -> Match | None:
    words, sizes, number = mention.words, mention.sizes, 1 if mention.number is None else mention.number
    if mention.exact and all(size == mention.exact.memory_gb for size in sizes):
        return Match([mention.exact], number)
    if ram_gb and not sizes and words.issubset(language.MEMORY_TYPES):
        words |= {"cpu"}

    def sized(candidates: list[DeviceName], together: int = 1) -> list[DeviceName]:
        return [
            device
            for device in candidates
            if all(size == device.memory_gb * together for size in sizes)
            and (sizes or device.kind == "discrete" or ram_gb in (None, device.memory_gb))
        ]

    named, loosely = _named(words, devices), _named(words, devices, language.TOLD_BY_SIZE)
    told_by_size = [device for device in loosely if sizes or (ram_gb and device.kind != "discrete")]
    readings = [sized(named), sized(named, number), sized(told_by_size)]
    ordinary = [[device for device in each if device.words.isdisjoint(language.UNUSUAL)] for each in readings]
    if fitting := next(filter(None, ordinary + readings), None):
        return Match(sorted(fitting, key=lambda device: not any(name <= words for name in device.usual_for)), number)
    alike = [device for device in named if device.kind != "discrete"] if named else _of_the_maker(words, devices)
    size = next(iter(sizes), None if alike and alike[0].kind == "discrete" else ram_gb)
    if not (alike and size):
        return None
    return Match([min(alike, key=partial(_distance, size))], number, size)


def _distance(memory_gb: float, device: DeviceName) -> tuple[bool, float, float]:
    """A device that has no record is taken to be like the slowest of those nearest in size."""
    return not device.bandwidth_gb_s, abs(device.memory_gb - memory_gb), device.bandwidth_gb_s or 0


def _named(words: frozenset[str], devices: Sequence[DeviceName], implied: Sequence[str] = ()) -> list[DeviceName]:
    numbered, said = any(map(pattern(language.MODEL_NUMBER).search, words)), words.union(implied)
    return [
        device
        for device in devices
        if words <= device.words
        and words - VAGUE - {f"{device.memory_gb:g}"}
        and (device.variants <= said or not (numbered or device.kind == "cpu"))
    ]


def makers_in(words: frozenset[str]) -> set[str]:
    return {_MAKER_OF[word] for word in words if word in _MAKER_OF}


def _of_the_maker(words: frozenset[str], devices: Sequence[DeviceName]) -> list[DeviceName]:
    """The maker's cards, if the words are only a maker's and a model number."""
    vendors = makers_in(words)
    rest = words.difference(_MAKER_OF, VAGUE, language.VARIANTS)
    if len(vendors) != 1 or len(rest) > 1 or not all(map(pattern(language.MODEL_NUMBER).search, rest)):
        return []
    made = [device for device in devices if device.vendor in vendors]
    return [device for device in made if (device.kind == "discrete") == (device.vendor in language.CARD_MAKERS)]
