"""Picking the devices and the memory out of a description, whose other words need not be understood.

`templates/static/phrases/descriptions.js` does the same, step for step.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

from registry_site.answer.phrases import description_words as words
from registry_site.answer.phrases import language
from registry_site.answer.phrases.language import DeviceName, pattern, rewritten
from registry_site.answer.phrases.matching import Match, NamedRig, is_a_card, overlap, read_rewritten, without_ram


class Description(NamedTuple):
    typed: str
    text: str
    """Rewritten, and without the processor, the integrated graphics and the system memory."""
    ram_gb: float | None

    @classmethod
    def of(cls, typed: str, ram_gb: float | None = None) -> Self:
        text = typed = pattern(language.GAPS).sub(" ", pattern(words.TRADEMARKS).sub("", typed.lower())).strip()
        for part in words.LIKE_A_CARD:
            text = pattern(part).sub(" ", text)
        return cls(typed, *without_ram(rewritten(text), ram_gb))

    def says(self, source: str) -> bool:
        return bool(pattern(source).search(self.typed))

    def likeliest_ram(self, sizes: Iterable[float]) -> float | None:
        modules = {float(size): int(count) for count, size in pattern(words.KIT).findall(self.text)}
        whole = (size * modules.get(size, 1) for size in sizes if size <= words.MOST_UNLABELLED_RAM_GB)
        return max(whole, default=None)

    def around_names(self) -> tuple[list[str], list[str]]:
        """The names of devices, and the text before, between and after them."""
        for source in (words.DEVICE, *[words.APPLE_CHIP] * self.says(words.A_MAC), words.CARD_MAKER):
            if found := list(pattern(source).finditer(self.text)):
                starts, ends = [0, *(each.end() for each in found)], [*(each.start() for each in found), None]
                return [each[0] for each in found], [self.text[slice(*gap)] for gap in zip(starts, ends, strict=True)]
        return [], [self.text]


def read_description(described: Description, devices: Sequence[DeviceName]) -> NamedRig | None:
    if not (described.says(words.COMPUTER) or described.says(words.WORDY)):
        return None
    names, gaps = described.around_names()
    if not names or described.says(words.NO_CARD):
        return _without_a_card(described, devices)
    matches: list[Match] = []
    for name, before, after in zip(names, gaps, gaps[1:], strict=False):
        if not (match := _device(name, _sizes(after if matches else f"{after} {before}"), described, devices)):
            return None
        if not matches or (is_a_card(match) and pattern(words.AND).search(before)):
            matches.append(match)
        elif not overlap(match, matches[-1]):
            return None
        elif len(match.entries) < len(matches[-1].entries):
            matches[-1] = matches[-1]._replace(entries=match.entries)
    if any(map(pattern(words.UNKNOWN_CARD).search, gaps)):
        return None
    if not all(map(is_a_card, matches)):
        return NamedRig(matches, described.ram_gb) if len(matches) == 1 else None
    spare = _sizes(described.text)
    for match in matches:
        if (own := match.unlisted_gb or match.entries[0].memory_gb) in spare:
            spare.remove(own)
    return NamedRig(matches, described.ram_gb or described.likeliest_ram(spare))


def _sizes(text: str) -> list[float]:
    return [float(size) for size in pattern(language.SIZE).findall(text)]


def _device(name: str, sizes: list[float], described: Description, devices: Sequence[DeviceName]) -> Match | None:
    """A size that it is sold with wins. One that may be the system's never makes a card larger."""

    def read(size: float | None = None) -> Match | None:
        text = f"{name} {size:g}gb" if size else name
        reading = read_rewritten(text, devices, described.ram_gb)
        if is_laptop and (not reading or is_a_card(reading.matches[0])):
            reading = read_rewritten(f"laptop {text}", devices, described.ram_gb)
        return reading.matches[0] if reading else None

    def listed(sizes: list[float]) -> Iterator[Match]:
        return (match for match in map(read, sizes) if match and not match.unlisted_gb)

    is_laptop = described.says(words.LAPTOP)
    alone = read()
    if alone and not is_a_card(alone):
        if not (ram_gb := described.ram_gb):
            return next(listed(sorted(sizes, reverse=True)), None) or read(described.likeliest_ram(sizes))
        # A GPU's share that is no smaller than the system's memory is not a part of it.
        is_split = described.says(words.OF_THE_CARD) and alone.entries[0].vendor != "apple"
        return next(listed([size + ram_gb for size in sizes if is_split and size >= ram_gb]), alone)
    is_labelled = described.ram_gb or described.says(words.OF_THE_CARD)
    sure = [
        size
        for size in sizes
        if size <= words.MOST_UNLISTED_CARD_GB and (is_labelled or size not in language.USUAL_RAM_GB)
    ]
    sold_with = [
        size for size in sizes if size in sure or not (is_laptop or (alone and not overlap(read(size), alone)))
    ]
    return next(listed(sold_with), None) or alone or (read(min(sure)) if sure else None)


def _without_a_card(described: Description, devices: Sequence[DeviceName]) -> NamedRig | None:
    """Its integrated graphics where they have a record, and otherwise its processor."""
    unnamed_card = (
        described.says(words.GAMING)
        or pattern(words.SOME_CARD).search(described.text)
        or pattern(words.UNKNOWN_PART).search(described.text)
        or (described.says(words.MENTIONS_A_CARD) and not described.says(words.INTEGRATED_GRAPHICS))
    )
    if not described.says(words.NO_CARD) and (unnamed_card or not described.says(words.COMPUTER)):
        return None
    ram_gb = described.ram_gb or described.likeliest_ram(_sizes(described.text))
    names = [name for source, name in words.BUILT_IN if described.says(source)]
    if ram_gb:
        cpu = " ".join(["cpu", *filter(described.says, language.MEMORY_TYPES)])
        names += [*(f"{cpu} {channels}" for channels in pattern(words.CHANNELS).findall(described.text)), cpu]
    return next(filter(None, (read_rewritten(name, devices, ram_gb) for name in names)), None)
