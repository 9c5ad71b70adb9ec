"""Markdown from strangers, as safe HTML that looks much as it does on GitHub."""

import re
from functools import lru_cache

import nh3
from markdown import Markdown
from markupsafe import Markup, escape

_MOST_EFFORT = 3_000_000
_MOST_NESTING = 40
_MARKS = re.compile(r"[\[\]()*_`<~|!\\\n]")
_OPENERS = re.compile(rf"^[ \t>*+\-\d.)]{{{_MOST_NESTING},}}", re.MULTILINE)
_LIST_AFTER_TEXT = re.compile(r"^(?![ \t]|[-*+] |\d+\. )(.+\n)(?=(?:[-*+]|1\.) )", re.MULTILINE)
_NESTED_ITEM = re.compile(r"^ {2,3}(?=[-*+] |\d+\. )", re.MULTILINE)
_TAGS = {"p", "br", "hr", "a", "em", "strong", "del", "code", "pre", "blockquote", "ul", "ol", "li", "h3", "h4"}
_TAGS |= {"table", "thead", "tbody", "tr", "th", "td"}
_CLEANER = nh3.Cleaner(
    tags=_TAGS,
    attributes={"a": {"href"}, "ol": {"start"}},
    set_tag_attribute_values={"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}},
    url_schemes={"http", "https"},
    url_relative="deny",
    link_rel="nofollow ugc noopener",
)
# Each extension and inline pattern costs time, so a note gets only those whose marks it holds.
_EXTENSIONS = {
    "tables": re.compile(r"\|").search,
    "pymdownx.tilde": re.compile("~~").search,
    "pymdownx.magiclink": re.compile(r"http(?<!\]\(http)s?://").search,
    "pymdownx.superfences": re.compile(r"\n[ \t>]+(```|~~~)").search,
}
_PATTERNS = {
    "`": ("backtick",),
    "\\": ("escape",),
    "](": ("link",),
    "![": ("image_link", "image_reference", "short_image_ref"),
    "]:": ("reference", "short_reference"),
    "<": ("autolink",),
    "  \n": ("linebreak",),
    "&": ("entity",),
}
_SETTINGS = {"pymdownx.tilde": {"subscript": False}, "pymdownx.highlight": {"use_pygments": False}}


def render_notes(text: str | None) -> Markup:
    if not text:
        return Markup()
    if not _too_intricate(text):
        try:
            return Markup(_CLEANER.clean(_with_minor_headings(_convert(text))))
        except RecursionError:
            _converter.cache_clear()
    return Markup(f'<pre class="wrapped">{escape(text)}</pre>')


def _too_intricate(text: str) -> bool:
    """Markdown's time grows with a block's marks times its length. Such a note is shown as it was typed."""
    return sum(len(_MARKS.findall(block)) * len(block) for block in text.split("\n\n")) > _MOST_EFFORT or bool(
        _OPENERS.search(text)
    )


def _convert(text: str) -> str:
    # Odd pieces are inside fences, where nothing may be changed.
    pieces = text.split("```")
    pieces[::2] = [_as_github_reads_lists(piece) for piece in pieces[::2]]
    extensions = tuple(name for name, is_needed in _EXTENSIONS.items() if is_needed(text))
    absent = tuple(name for mark, names in _PATTERNS.items() if mark not in text for name in names)
    return _converter(extensions, absent).reset().convert("```".join(pieces))


def _as_github_reads_lists(text: str) -> str:
    """GitHub starts a list straight after text, and nests one by two spaces."""
    return _NESTED_ITEM.sub("    ", _LIST_AFTER_TEXT.sub(r"\1\n", text))


def _with_minor_headings(html: str) -> str:
    """A note's headings rank below the page's own. An image becomes a link, so that no page loads it."""
    html = re.sub(r"<(/?)h([1-6])>", lambda tag: f"<{tag[1]}h{3 if tag[2] <= '2' else 4}>", html)
    return re.sub(
        r'<img alt="([^"]*)" src="([^"]*)"[^>]*>', lambda tag: f'<a href="{tag[2]}">{tag[1] or "image"}</a>', html
    )


@lru_cache(maxsize=128)
def _converter(extensions: tuple[str, ...], absent: tuple[str, ...]) -> Markdown:
    fences = ["pymdownx.highlight"] if "pymdownx.superfences" in extensions else ["fenced_code"]
    converter = Markdown(
        extensions=[*fences, *extensions, "sane_lists", "pymdownx.saneheaders"], extension_configs=_SETTINGS
    )
    # Raw HTML is text here, so that <think> stays on the page.
    converter.preprocessors.deregister("html_block")
    converter.treeprocessors.deregister("prettify")
    for pattern in ("html", "automail", *absent):
        converter.inlinePatterns.deregister(pattern, strict=False)
    return converter
