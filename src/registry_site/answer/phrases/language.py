"""How people and drivers write about machines.

The browser gets all of this as data, so a pattern may use only what Python's and JavaScript's expressions share.
"""

import json
import re
from collections import Counter
from collections.abc import Mapping
from functools import cache
from typing import NamedTuple

from registry_site.cache import keep, kept, key_of
from registry_site.records.hardware import Hardware

_SYSTEM = r"(?:system memory|(?:system )?ram)\b"
_SPELT_SIZES = {"three": 3, "four": 4, "six": 6, "eight": 8, "twelve": 12, "sixteen": 16}
_CHANNELS = {4: "four|quad", 8: "eight|octa", 12: "twelve"}
_DDR_SPEEDS = "2133|2400|2666|2933|3000|3200|3600|4800|5200|5600|6000|6400"

INTEGRATED_VEGA = r"vega ([3678]|1[01])"
"""Its number counts cores, and is no card's memory."""
GAPS = r"(?:[^!-~×”″•]|\*\*)+"
GPU_NONE = r"\b(gpu|graphics( card)?|video card) ?[:=-]? ?(none\b|n/a\b|no$)"
REWRITES = (
    (GAPS, " "),
    *((rf"\b{word}[- ](gigabytes?|gigs?|gb)\b", f"{size}gb") for word, size in _SPELT_SIZES.items()),
    (r"(?<=\d)(\.0+)? ?(gib?|gigs?|gigabytes|gbs|g[bo]?)\b", "gb"),
    (r"(?<=\b\d\d),(?=\dgb)", "."),
    (r"(?:(?<=\b\d)|(?<=\b\d\d))vram\b", "gb vram"),
    (r"\b(\d{4}) ?([rg]tx)\b(?! ?[a-z]?\d{3})", r"\2 \1"),
    # What lspci, nvidia-smi, Vulkan and OpenGL print around a name. A card's thousands of MiB are its GB.
    (r"\b(gpu|device) ?[1-9]:", " + "),
    (r"\bgpu:(.*?)(?=\bgpu:)", r"\1 + "),
    (r"((?:\b(?:with|has|have|on|gpus?:)|[,+]) ?[2-8]) (?=nvidia|[rg]t?x|tesla|[a-z]\d\d|\d{4}s)", r"\1x "),
    (r"^.*\bcorporation \w+ \[|\b(gpu|device) ?0:|\(((rev|uuid:|radv) [^()]*|[^()]* free)\)|/pcie/sse2", " "),
    # Windows gives an integrated Arc's share of the memory, and lspci every GPU that a Strix Halo may have.
    (r"(?<=1[34]0[tv]) gpu \(\d+gb\)|(?<=strix halo) \[[^\]]*\]", " "),
    (r",(?= ?\d{4,5} ?mi?b\b)", " "),
    (r"\b4[689]\d{3} ?mi?b\b", "48gb"),
    (r"(?<=\d)\d{3} ?mi?b\b", "gb"),
    (r"\b1 ?tb(?= (of )?(ram|ddr))", "1024gb"),
    # How lists of parts give the system memory. Of "3 GB / 16 GB", the first is what is in use.
    (r"(?<!video )(?<!gpu )(?<!graphics )\bmemory ?:( ?[\d.]+(gb| ?mib) /)?|\bram ?[:=]|\bram -", ", ram "),
    (r" +", " "),
    (r"(?:(?<=\b\d)|(?<=\b\d\d)|(?<=\b\d{3})) ?ram\b(?! +\d)", "gb ram"),
    (r"(?:(?<=\bram \d)|(?<=\bram \d\d)|(?<=\bram \d{3}))(?= *(,|$))", "gb"),
    (r"\b(ram|ddr\d) (\d+gb) ?[x×*] ?([2468])\b", r"\1 \3x\2"),
    (r"\b(\d+gb) ?[x×*] ?([2468])(?= ram| ddr)", r"\2x\1"),
    (r"\b(ram|ddr\d) ([2468]) ?[x×*] ?(?=\d+gb)", r"\1 \2x"),
    (r"\b([2468]) ?[x×*] ?(?=\d+gb ddr)", r"\1x"),
    (r"^([a-z ]*\d{4}[a-z ]* \d\d?gb (?:16|32|48|64|96|128)gb)$", r"\1 ram"),
    # What else a machine has.
    (r"\b(\d{3}gb|\d ?tb) (pcie |m\.?2 )?(ssd|nvme|storage|hdd|disk)\b|\b\d ?tb\b|\bm\.?2 (ssd|nvme)", " "),
    (r"(?<=\dgb)[ /-]+(256|512)gb(?! (of )?(ram|ddr|system))", " "),
    (r"(?:(?<=\b8)|(?<=\b(?:16|18|24|32|36|48)))/(256|512)(gb)?\b", "gb"),
    (r"\b(on )?(windows( 1[01])?|linux|ubuntu( \d\d\.\d\d)?|macos)\b", " "),
    # The names that makers give their boards.
    (r"\b(ventus|windforce|shadow)( [23]x)?\b|\b(ftw|xc)3( ultra)?|\b(gaming )?(x )?trio\b|\bsuprim( x)?\b", " "),
    (r"\b(?:asus|palit)((?: geforce| radeon)?(?: [rg]tx| rx)? ?\d{4}(?: ?(?:ti|super|xt))*)? dual\b", r" \1"),
    (r"\bdual (oc|evo|fan)\b", " "),
    (r"\b(rog )?strix\b(?! halo| point)|\b(red devil|twin edge|lite hash rate)\b", " "),
    (r"\b\d+[- ]cores?( [cg]pu)?|\bdual[- ]channel|\b(hbm|gddr)\d[ex]?\b|\((r|tm)\)|\bw/|\b\d{3}w\b", " "),
    (rf"(?<=ddr\d)[- ]?({_DDR_SPEEDS})( ?mhz| ?mt/s)?\b|\b\d{{4}} ?mhz\b", ""),
    (r"\b1[3-6](\.\d)?( ?[\"”″]|[- ]?in(ch)?\b|(?= macbook| mbp))|(?<=book pro )1[346]\b|(?<=book air )1[35]\b", " "),
    (r"\b202\d\b|^ ?i('ve| have)( got)?\b|\b(founders|workstation|server) edition", " "),
    # One spelling for each thing.
    (r"\b(no|without( a)?) (d?gpu|graphics card|video card)s?\b|^ ?(integrated (graphics|gpu)|igpu)\b", "cpu"),
    (GPU_NONE, "cpu"),
    *((rf"^(rtx ?)?{chip} ?s\b", f"{chip} super") for chip in ("2060", "2070", "2080", "4070", "4080")),
    (r"^(rtx ?)?4070 ?ti ?s\b", "4070 ti super"),
    (r"\b(mobile|notebook|(with )?max[- ]?q( design)?)\b|(?<=[345]0[5-9]0|[67][5-9][05]0)m\b", " laptop"),
    (r"(?:(?<=gtx [6-9]\d[05])|(?<=gtx[6-9]\d[05]))m\b", " laptop"),
    (r"(?<!pro )\b([456][05]00) blackwell", r"pro \1 blackwell"),
    (rf"\b{INTEGRATED_VEGA}\b", "integrated vega"),
    (r"\blaptop\b(?=.*\bcpu\b)|(?<=\bcpu)[, ]+laptop\b", " "),
    (r"(?<=\b[rg]tx)(?=[a-z]\d)", " "),
    (r"(?<=\dti)(?=super)", " "),
    (r"(?<=\bsxm)\d|(?<=\bmi) (?=\d)|(?<=\ba) (?=[456]000\b(?! ada| pro))", ""),
    (r"\bmax ?\+", "max "),
    *((rf"\b({words}|{count})[- ]channel", f"{count}ch") for count, words in _CHANNELS.items()),
    # Products whose names hold another chip's name, or a count.
    (r"\bmac ?book ?pros?\b", "macbook mbp"),
    (r"\b(titan[- ]rtx|rtx titan)\b", "titanrtx"),
    (r"\b(orin[- ]nano|nano[- ]orin|nano(?= super))\b", "orin orinnano"),
    (r"\bmac pros?\b", "mac tower"),
    (r"\bmba\b", "macbook air"),
    (r"(?<=\bbosgame )m5\b|(?<=\bevo)[- ]?x2\b", ""),
    (r" +", " "),
)
"""Applied in order, to a phrase and to the devices' own names alike."""

SIZE = r"(\d{1,4}(?:\.\d)?)gb"
RAM = (
    rf"\b(?:(\d)x)?{SIZE}(?= (?:of )?(?:ddr\d|{_SYSTEM}))",
    rf"(?:(?<=\bram)|(?<=\bddr\d)):? (?:(\d)x)?{SIZE}",
)
"""Each catches the number of modules, and their size."""
SEPARATOR = r"[+&,;/]|\b(?:and|with|plus)\b"
WORD = r"\b(?:ddr|gb|mi|[a-z])\d+|[a-z]+|\d+"
MODEL_NUMBER = r"^(?:(?:[a-z]|mi)\d|\d{3})"
PLURAL = r"(?<!l40)'?s\b"

COUNT_WORDS = {
    **{word: count for count, word in enumerate(["one", "two", "three", "four", "five", "six", "seven", "eight"], 1)},
    **{"nine": 9, "ten": 10, "twelve": 12, "single": 1, "dual": 2, "pair": 2, "triple": 3, "quad": 4},
}
COUNTS = (
    r"(?:(?<![a-z])x|[×*]) ?(\d\d?)\b",
    r"\b(\d{1,3}) ?(?:x(?!tx?\b)|[×*])",
    r"^(?:my )?(\d\d?) ",
    rf"\b({'|'.join(COUNT_WORDS)})\b",
)

BOARD_MAKERS = "asrock asus evga gigabyte msi pny powercolor sapphire xfx zotac gainward palit"
FILLER = f"""a an the my of only just each total pc computer machine rig desktop card cards gpu gpus graphics video
device setup vram ram system memory unified chip silicon generation edition fe oc gaming base lhr egpu nvlink
on at in is it i am have has got own bought use used using run running tested shared currently right now still old new
{BOARD_MAKERS} aorus eagle hellhound nitro pulse trinity tuf""".split()
MEMORY_TYPES = ("ddr4", "ddr5")
USUAL_RAM_GB = (16, 32, 48, 64, 96, 128)
USUAL_MODULE_GB = (4, 8, 16, 32)

VARIANTS = ("ti", "super", "s", "xt", "xtx", "gre", "ada", "d", "quadro", "pro", "max", "ultra", "laptop", "ch")
"""Words that make another chip of the same model number, or a processor with more channels of memory."""
TOLD_BY_SIZE = ("ada", "quadro", "pro", "max", "ultra", "laptop")
"""The variants that need not be typed where the memory leaves no doubt: only a laptop's 3060 has 6 GB."""
UNUSUAL = ("modded", "v2", "neo", "n1")
"""A device with one of these words is meant only where no other fits: "4090" is not the modded one."""

CARD_MAKERS = {
    "nvidia": ("nvidia", "geforce", "rtx", "gtx", "mx", "quadro", "tesla"),
    "amd": ("amd", "radeon", "rx", "instinct"),
    "intel": ("intel", "arc"),
}
MAKERS = {**CARD_MAKERS, "apple": ("apple", "mac", "macbook")}
MACS = ("MacBook Air", "MacBook Pro", "Mac mini", "Mac Studio", "Mac Pro", "iMac")
"""Assumed for an Apple record that has no `sold_in`."""


@cache
def pattern(source: str) -> re.Pattern[str]:
    """ASCII, so that digits and the ends of words are what they are in JavaScript."""
    return re.compile(source, re.ASCII)


def rewritten(text: str) -> str:
    text = text.lower()
    for source, replacement in REWRITES:
        text = pattern(source).sub(replacement, text)
    return text.strip()


def words_in(text: str) -> frozenset[str]:
    """Of rewritten text, without its sizes."""
    return frozenset(pattern(WORD).findall(pattern(SIZE).sub(" ", text))).difference(FILLER)


class DeviceName(NamedTuple):
    id: str
    vendor: str
    kind: str
    memory_gb: float
    bandwidth_gb_s: float | None
    exact: list[str]
    """Its id and proper names, which mean no other device."""
    words: frozenset[str]
    """A phrase may hold no others."""
    variants: frozenset[str]
    """A phrase with a model number must hold all of these."""
    usual_for: list[frozenset[str]]
    """Its names that state no size. Among devices that fit a phrase, one with such a name in it comes first."""


def vocabulary(hardware: Mapping[str, Hardware]) -> list[DeviceName]:
    """The least device first."""
    key = key_of("vocabulary", *hardware, *(device.model_dump_json() for device in hardware.values()))
    for text in dict(kept([key])).values():
        return [
            DeviceName._make((*plain, frozenset(words), frozenset(variants), list(map(frozenset, usual_for))))
            for *plain, words, variants, usual_for in json.loads(text)
        ]
    holders = Counter(name for id, device in hardware.items() for name in _proper_names(id, device))
    entries = [_entry(id, device, holders) for id, device in hardware.items()]
    entries.sort(key=lambda entry: (entry.memory_gb, entry.bandwidth_gb_s or 0, entry.id))
    keep([(key, json.dumps(entries, default=sorted).encode())])
    return entries


def _proper_names(id: str, device: Hardware) -> set[str]:
    return {id, device.name.lower(), device.label.lower()}


def _entry(id: str, device: Hardware, holders: Mapping[str, int]) -> DeviceName:
    names = {text: words_in(text) for text in map(rewritten, (device.name, device.label, *device.aliases))}
    products = device.sold_in or (MACS if device.vendor == "apple" else ())
    others = words_in(rewritten(" , ".join((id, *products, *_goes_without_saying(device)))))
    return DeviceName(
        id,
        device.vendor,
        device.kind,
        device.memory_gb,
        device.bandwidth_gb_s,
        exact=sorted(name for name in _proper_names(id, device) if name == id or holders[name] == 1),
        words=others.union(*names.values()),
        variants=frozenset(VARIANTS).intersection(*names.values()),
        usual_for=[words for text, words in names.items() if words and not pattern(SIZE).search(text)],
    )


def _goes_without_saying(device: Hardware) -> list[str]:
    if device.kind == "cpu":
        return ["cpu", f"{device.memory_gb:g}"]
    words = [device.vendor, f"{device.memory_gb:g}", *MEMORY_TYPES]
    if device.kind == "discrete":
        return [*words, "sxm", *CARD_MAKERS.get(device.vendor, ())]
    return [*words, "mac"] if device.vendor == "apple" else words
