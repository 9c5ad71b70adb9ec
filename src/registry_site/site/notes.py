"""Markdown from strangers, as safe HTML.

Notes go through GitHub's own parser, so that they look here as they did in their pull request, in time that is
linear in their length. The Markdown package, which renders our own prose, does neither.
"""

import re

import nh3
from cmarkgfm import markdown_to_html_with_extensions
from markupsafe import Markup, escape

_EXTENSIONS = ["table", "autolink", "strikethrough"]
_MOST_ELEMENTS = 5000
# Records cannot hold these characters. They stand in for marks that must stay text.
_LESS_THAN, _TILDE = "\ufffe", "\uffff"
_BRACKETED_URL = re.compile(r"<(https?://[^\s<>]*)>|<")
_LONE_TILDE = re.compile(r"~(?<!~~)(?!~)")
_HEADING = re.compile(r"<(/?)h([1-6])>")
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')
_CLEANER = nh3.Cleaner(
    tags={"p", "br", "hr", "a", "em", "strong", "del", "code", "pre", "blockquote", "ul", "ol", "li", "h3", "h4"}
    | {"table", "thead", "tbody", "tr", "th", "td"},
    attributes={"a": {"href"}, "ol": {"start"}},
    set_tag_attribute_values={"pre": {"tabindex": "0"}, "table": {"tabindex": "0"}},
    url_schemes={"http", "https"},
    url_relative="deny",
    link_rel="nofollow ugc noopener",
)


def render_notes(text: str | None) -> Markup:
    if not text:
        return Markup()
    # Raw HTML is text here, so that <think> stays on the page, and a lone ~ means "about".
    masked = _LONE_TILDE.sub(_TILDE, _BRACKETED_URL.sub(lambda match: match[0] if match[1] else _LESS_THAN, text))
    html: str = markdown_to_html_with_extensions(masked, extensions=_EXTENSIONS)
    if html.count("</") > _MOST_ELEMENTS:
        return Markup(f'<pre class="wrapped">{escape(text)}</pre>')
    html = html.replace(_LESS_THAN, "&lt;").replace(_TILDE, "~").replace("%EF%BF%BF", "~").replace("%EF%BF%BE", "%3C")
    return Markup(_CLEANER.clean(_fitted_to_the_page(html)))


def _fitted_to_the_page(html: str) -> str:
    """A note's headings rank below the page's own. An image becomes a link, so that no page loads it."""
    html = _HEADING.sub(lambda tag: f"<{tag[1]}h{3 if tag[2] <= '2' else 4}>", html)
    return _IMAGE.sub(lambda tag: f'<a href="{tag[1]}">{tag[2] or "image"}</a>', html)
