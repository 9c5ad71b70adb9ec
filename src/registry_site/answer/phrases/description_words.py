"""What to look for in the description of a whole computer, such as a shop's title or a system's report.

The browser gets these as data too.
"""

from registry_site.answer.phrases.language import BOARD_MAKERS, COUNT_WORDS, GPU_NONE, INTEGRATED_VEGA, SIZE

# These are matched against the description as it was typed, in lower case.

TRADEMARKS = r"\((r|tm)\)|[®™]"
STAND_IN = r", or similar$|^apple gpu$"
"""What Firefox and Safari say in place of the GPU's name."""
_CARD_NUMBER = "[1-5]0[5-9]0|16[56]0"
_NUMBER = rf"([- ](?!({_CARD_NUMBER})(ti|s|m)?\b|\d+ ?(gi?b|gigs?|xtx?|ram)\b|\d\d? ?g\b)\d\w{{2,7}}\b)"
RAM_OF_THE_CARD = (
    r"((?:\d{3}| ti|super|xtx?)(?: gpu)?(?: with 8|(?: with)? (?:[2346]|1[012]|2[04]|[48]0)) ?gi?b(?: of)?) ram\b"
)
"""A size that few systems have, straight after a card's name."""
_PROCESSORS = (
    rf"\b(dual |2x ?)?(amd )?(ryzen )?(threadripper( pro)?|epyc|athlon)s?\b{_NUMBER}?",
    r"\b(amd )?ryzen [579][- ][35][689]00xt\b",
    rf"\b(amd )?ryzen( (ai )?[3579]\b( pro)?( hx ?(pro )?\d{{3}}|{_NUMBER})?|{_NUMBER})",
    r"\b(\d{4}(x3d|h[sx]?|u)|[579][5-9]\d0x|(3[689]|5[89])00xt|[3-8][2-7]00g|z[12] extreme)\b",
    rf"\b(intel )?(core )?(i[3579]|(?<!m\d )ultra [579])\b{_NUMBER}?",
    rf"\b(dual |2x ?)?(intel )?xeons?\b( (e[357]?|w\d?|silver|gold|platinum)\b)?{_NUMBER}?",
    r"\b(1\d{4}(k[fs]?|f|hx?)|celeron|pentium|snapdragon|n(9[57]|[123][05][05]))\b",
)
INTEGRATED_GRAPHICS = (
    r"\b(iris|uhd|(hd|intel|amd|arc) graphics|integrated|igpu)\b|\barc 1[34]0[tv]\b( gpu \(\d+gb\))?"
    rf"|\b(amd )?(radeon graphics|(radeon )?((rx )?{INTEGRATED_VEGA}|(?<!gtx )[678][14689]0m))\b"
    r"|\b(nvidia )?(geforce )?(gt ?\d{3,4}m?|mx ?\d{3})\b(?! ?\(?\d ?g)"
)
"""With the cards that are no more use than they are, unless their memory is given."""
LIKE_A_CARD = (*_PROCESSORS, INTEGRATED_GRAPHICS, r"\b(optiplex|vostro|inspiron|latitude|precision) \d{4}")
"""Parts whose names could be taken for a card's."""

# A product line that holds both desktops and laptops counts only with the start of a model.
_GAMING_DESKTOP = r"\b((legion|loq) (tower|t[57])|(omen|victus) \d\dl|aurora r\d+|predator orion|nitro [56]0)\b"
_GAMING_LAPTOP = (
    r"\b(zephyrus|(gl|fx)[57]\d\d\w*|loq|razer blade|helios|triton|katana|cyborg"
    r"|msi (raider|stealth|vector|thin)|dell g(1[56]|[357])"
    r"|(legion|omen|victus|alienware|nitro) (pro|slim|v|transcend|[579]i?|y\d{3}|[mx]?1[3-8]\w*)"
    r"|(strix|tuf|tuf gaming) ([afg]1\d|scar|dash))\b"
)
_OTHER_LAPTOP = (
    r"\b(laptop|notebook|ultrabook|(think|idea)pad|(think|zen|vivo|elite|pro|omni|mate|galaxy |z)book|latitude|yoga"
    r"|spectre|acer swift|lg gram|surface (book|pro)|(xps|inspiron|pavilion|aspire|envy|framework) (1[3-7]|[357]))\b"
)
_OTHER_COMPUTER = r"\b(think(centre|station)|(elite|pro)desk|nuc|vps|mini[ -]pc|steam ?deck|rog ally|legion go)\b"
_INTEL_MAC = r"^(?=.*\b(201\d|intel)\b).*\bi?mac(book)?\b"
_MAC_WITH_ITS_DISK = r"^(?=.*\b(256|512) ?g).*(macbook|imac|mac mini)"
_MOBILE_CHIP = r"\b(\d{3,5}(h[sxkq]?|u|g[147])|hx ?\d{3}|\d{4}m|gtx ?\d{3}m|mobile|max[- ]?q)\b"
NO_CARD = rf"{GPU_NONE}|\b(no|without|don'?t have)( an?)?( dedicated| discrete| nvidia)? (d?gpu|graphics|video card)"

_PRODUCTS = (_GAMING_DESKTOP, _GAMING_LAPTOP, _OTHER_LAPTOP, _OTHER_COMPUTER, _INTEL_MAC, _MAC_WITH_ITS_DISK)
COMPUTER = "|".join((*LIKE_A_CARD, *_PRODUCTS))
_CARD_THEN_RAM = (
    r"^((nvidia|geforce|amd|radeon|[rg]tx|rx) ?)*(?!4080\D*32)\d{4}( ?(ti|super|xtx?|gre))* (32|64|128) ?gb$"
)
"""As in "3090 64GB". A size of 16, 48 or 96 may be meant for the cards, and modders sell a 4080 with 32 GB."""
WORDY = (
    r"\b(angle|ram|ddr\d|specs?|win|windows|win1[01]|linux|ubuntu|i?mac|mac(book|os|mini))\b|^\s*(\S+\s+){6}\S"
    rf"|{_CARD_THEN_RAM}"
)
"""A short phrase with a word that we do not know may name a chip that we do not know."""
LAPTOP = rf"^(?!.*(egpu|oculink|{_GAMING_DESKTOP})).*({_GAMING_LAPTOP}|{_OTHER_LAPTOP}|{_MOBILE_CHIP})"
GAMING = (
    rf"{_GAMING_DESKTOP}|{_GAMING_LAPTOP}|\b(gam(ing|er)|legion(?! go)|rog(?! ally)|tuf|omen|victus|alienware|nitro"
    r"|predator|razer|aorus|msi(?! (modern|prestige|claw|cubi))|\d{4,5}hx)\b"
)
"""Such a computer nearly always has a card."""
BUILT_IN = (
    (r"\b(780m|(7[89]40|884[05]|8945)(hs?|u)|8700g)\b", "radeon 780m"),
    (r"\b(890m|hx ?(pro )?37[05])\b", "radeon 890m"),
    (r"\b(680m|(6[89]00|773[56])(h[sx]?|u))\b", "radeon 680m"),
    (r"\b(760m|[78]64[05](hs?|u)|8600g)\b", "radeon 760m"),
    (r"\b(860m|ai 7 (pro )?350)\b", "radeon 860m"),
    (r"\b(140v|2[568][68]v)\b", "arc 140v"),
    (r"\b(130v|2[23][68]v)\b", "arc 130v"),
    (r"\b(140t|2[568]5h)\b", "arc 140t"),
    (r"\biris xe\b", "iris xe"),
    (r"^(?!.*ddr5).*\b(intel uhd|uhd graphics)\b", "intel uhd"),
)
"""The integrated graphics of those processors for which they are worth a record."""

# These are matched against rewritten text, without the parts that are like a card.

_SERIES = "(rtx|gtx|gt|rx|mx|arc|geforce|radeon|tesla|quadro|instinct)"
_ONLY_OF_CARDS = "(11|12|24|80)gb"
"""In "2x24GB 3090", the size is not that of a module of memory."""
_COUNT = rf"(\d\d? ?[x×*]( \d\d?gb|{_ONLY_OF_CARDS})?|({'|'.join(COUNT_WORDS)})( of)?)"
_VARIANTS = r"( ?(ti|super|xtx?|gre|ada|fe|v2|nvl|(?<=h100 )pcie)| ?[ds]\b|'s)*\b"
_SERVER_CARD = r"a[456]000|[ahpv]100|h200|[alp]40|a10(?!-)|[lt]4|mi\d{2,3}|r9700|w7[89]00|b[567][05]"
DEVICE = (
    rf"\b({_COUNT} ?(({BOARD_MAKERS.replace(' ', '|')}) )?)?((nvidia|amd|intel) )?("
    rf"({_SERIES}[- ]?)+((ai )?pro )?(mi|[a-z])?\d{{2,4}}(?!\d|gb){_VARIANTS}"
    rf"|({_CARD_NUMBER}|\d{{4}}(?= ?(xt|gre|ada))|{_SERVER_CARD}|a7[57]0|b5[78]0){_VARIANTS}"
    r"|(radeon )?(rx )?vega ?(56|64)\b|radeon vii\b|titanrtx\b"
    r"|(ryzen )?ai max (pro )?3\d\d|strix halo|80[456]0s\b|dgx spark|a18 pro|m\d ?(pro|max|ultra)\b)"
    rf"(( \d\d?gb)? ?\(?([x×*] ?\d\b|\d[x×](?! ?\w))| \d[x×] ?{_ONLY_OF_CARDS})?"
)
APPLE_CHIP = r"\bm\d\b"
"""Alone, it counts only beside the name of a Mac."""
A_MAC = r"\b(i?mac(book|os|mini)?|apple)\b"
CARD_MAKER = r"\b(nvidia|geforce|radeon|amd(?= \d+gb)|(?<=gb )amd)\b"
SOME_CARD = rf"\b({_SERIES}|nvidia|titan|vega|dgpu)\b"
UNKNOWN_PART = rf"(^|[+&,;]|\bwith|\band) ?({_COUNT} ?|an? )?(?!x64|x86|w1[01])[a-z]{{1,2}}\d{{2,4}}\b"
"""It may be a card that has no record, as in "Xeon + A800"."""
UNKNOWN_CARD = rf"(?=[+&]){UNKNOWN_PART}\S* ?\d+gb"
UNCOUNTED = r"\b(multiple|several)\b.{0,30}\b(gpu|card|\d{4})s\b"
KIT = rf"\b([2468]) ?[x×*] ?{SIZE}"
"""Modules of memory, unless the size is a card's."""
CHANNELS = r"\b\d+ch\b"
MENTIONS_A_CARD = r"\b(gpu|card|vram)\b"
OF_THE_CARD = r"vram|(video|graphics|dedicated) memory"
VRAM = rf"{SIZE} (?:of )?vram|\bvram ?:? ?{SIZE}"
AND = r"(^[ (]*(\d+gb)?[ )]*([-,*•]|with)|[+&]|\b(and|plus))( an?| egpu| +gpu:)? ?$"
"""What stands between two cards of one computer."""

MOST_UNLABELLED_RAM_GB = 192
"""A larger size is taken for a disk's."""
MOST_UNLISTED_CARD_GB = 96
MOST_HELD_BACK = 0.13
"""Drivers report less memory than a device was sold with: error correction alone takes an eighth of some."""
