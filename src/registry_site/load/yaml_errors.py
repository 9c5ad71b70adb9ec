"""The YAML parser's complaints, in words that name the usual cause."""

import re
from itertools import islice

import yaml

from registry_site.load.decoding import Unreadable

_QUOTE_IT = "Put the whole value in single quotes."
_NO_SPACE = r"^ *\w+:[^ /]"
_CAUSES_ON_A_LINE = (
    (r"^ *\t|^ *-\t", "a tab is used to indent", "Indent with spaces."),
    (r"^ *\xa0|:\xa0", "a no-break space (U+00A0) stands where a space should", "Replace it with a plain space."),
    (_NO_SPACE, "the colon has no space after it", "Write `key: value`."),
    (r"^```", "a code fence came along with the text", "Delete the lines with ```."),
    (r"^(<{7}|={7}|>{7})", "a merge conflict is unresolved", "Keep one side, and delete the conflict markers."),
    (r"[\[{,]\s*[^\s'\"\[{,]*\$\{", "${NAME} inside [ ] or { } needs quotes", "Write '${NAME}' in quotes."),
    (r"[“”‘’]", "curly quotes do not quote in YAML", "Use straight quotes."),
)
_HINTS_BY_COMPLAINT = {
    "mapping values are not allowed": "If the value holds `: `, put it in quotes. Otherwise check the indentation.",
    "cannot start any token": _QUOTE_IT,
    "unknown escape": "In double quotes a backslash starts an escape. Use single quotes.",
    "hexdecimal": "In double quotes a backslash starts an escape. Use single quotes.",
    "expected ','": "Close the bracket, or put a value that holds brackets or braces in quotes.",
    "end of stream": "Close the quote.",
    "expected ':'": "Write `key: value`, with a space after the colon.",
}


def explain(error: yaml.YAMLError, text: str) -> Unreadable:
    mark, opened = getattr(error, "problem_mark", None), getattr(error, "context_mark", None)
    complaint = getattr(error, "problem", None) or "it cannot be read"
    lines = text.split("\n")
    places = [(place.line, place.column) for place in (mark, opened) if place and place.line < len(lines)]
    if places and "mapping values" in complaint:
        # A key without its space reads as text, which runs on to the next key.
        above = (line for line in reversed(range(places[0][0])) if lines[line].strip())
        places += [(line, 0) for line in islice(above, 1) if re.match(_NO_SPACE, lines[line])]
    for line, column in places:
        for pattern, cause, hint in _CAUSES_ON_A_LINE:
            if re.search(pattern, lines[line][:500]):
                return Unreadable("yaml-syntax", cause, hint, line + 1, column + 1)
    if opened and re.search("flow|quoted|simple key", getattr(error, "context", None) or ""):
        mark = opened
    fallback = "Check the indentation here, and put values with special characters in quotes."
    hint = next((hint for words, hint in _HINTS_BY_COMPLAINT.items() if words in complaint), fallback)
    line, column = (min(mark.line + 1, len(lines)), mark.column + 1) if mark else (1, 1)
    return Unreadable("yaml-syntax", f"this is not valid YAML: {complaint}", hint, line, column)
