"""Reading built pages."""

from html.parser import HTMLParser


class Html(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self._pieces = [], []
        self.feed(html)
        self.text = " ".join("".join(self._pieces).split())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, {name: value or "" for name, value in attrs}))
        self._pieces.append("" if tag in ("a", "b", "code") else " ")

    def handle_data(self, data):
        self._pieces.append(data)

    def lacks(self, *phrases):
        return [phrase for phrase in phrases if phrase not in self.text]


def tree(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}
