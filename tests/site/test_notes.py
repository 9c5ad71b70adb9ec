import pytest

from registry_site.site.notes import render_notes


@pytest.mark.parametrize(
    ("note", "html"),
    [
        ("It emits <think> first.", "<p>It emits &lt;think&gt; first.</p>"),
        (
            "**bold**, *slanted*, __both__ and `code`",
            "<strong>bold</strong>, <em>slanted</em>, <strong>both</strong> and <code>",
        ),
        ("Needs:\n- one\n- two", "<li>one</li>"),
        ("- one\n  - inner\n- two", "<li>one<ul>"),
        ("- one\n\n    ```\n    code\n    ```", "<code>code"),
        ("```\ntext\n- not a list\n```", "text\n- not a list"),
        ("#123 fixed it", "<p>#123 fixed it</p>"),
        ("# Title", "<h3>Title</h3>"),
        ("See https://example.org/a.", '<a href="https://example.org/a"'),
        ("See <https://example.org/a>.", '<a href="https://example.org/a"'),
        ("[text][a]\n\n[a]: https://example.org/a", '<a href="https://example.org/a"'),
        ("~~old~~ but ~5 GB~", "<del>old</del> but ~5 GB~"),
        ("a | b\n--|--\n1 | 2", "<td>1</td>"),
        ("> quoted", "<blockquote>"),
        ("\\*plain\\* &amp; more", "*plain* &amp; more"),
        (
            "![a plot](https://example.org/a.png)",
            '<a href="https://example.org/a.png" rel="nofollow ugc noopener">a plot</a>',
        ),
        ("[click](javascript:alert(1))", '<a rel="nofollow ugc noopener">click</a>'),
    ],
)
def test_notes_read_as_on_github(note, html):
    assert html in render_notes(note)


def test_one_notes_link_references_never_reach_the_next():
    render_notes("[text][a]\n\n[a]: https://example.org/a")
    assert "href" not in render_notes("[text][a]")


@pytest.mark.parametrize("unit", ["[a](", "> ", "*a ", "[", "`a``", "- ", "![", "_a "])
def test_a_note_too_intricate_to_parse_quickly_is_shown_as_typed(unit):
    assert render_notes(unit * (15_000 // len(unit))).startswith('<pre class="wrapped">')
