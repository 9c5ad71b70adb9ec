"""The steps for PowerShell: Windows' own 5.1 where it can pass the arguments on, and otherwise 7.5."""

import re
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache

from registry_site.launch.start import Question, Step, lines_of, order_of, values_in, variables_in
from registry_site.records.launch import parts, with_home_as_reference

RECENT = "7.5"
_BARE = re.compile(r"[A-Za-z][\w./:=-]*|--\w[\w-]*|-[A-Za-z]+|[1-9][0-9]{0,8}|0", re.ASCII)
_ONE_WORD = re.compile(r"[\w./:=@-]+")
_SINGLE_QUOTE = re.compile("['‘’‚‛]")
_STOP_AT_FAILURE = "if (-not $?) { throw 'The download failed.' }"


def can_write(steps: Sequence[Step]) -> bool:
    """PowerShell takes --% for itself, however it is quoted, and Start-Process does not escape quotes."""
    _, server, beside = order_of(steps)
    garbled = beside and any('"' in token or token.endswith("\\") for token in server.argv)
    return not (garbled or "--%" in values_in(steps))


def needs_recent(steps: Sequence[Step]) -> bool:
    """Older versions drop the quotes inside an argument, and take an empty value for none."""
    arguments = (token for step in steps for token in step.argv)
    return any(map(_is_lost_by_older, arguments)) or any("" in step.env.values() for step in steps)


@lru_cache(maxsize=4096)
def _is_lost_by_older(token: str) -> bool:
    return not token or '"' in token or (token.endswith("\\") and any(map(str.isspace, token)))


def steps_text(steps: Sequence[Step], base_url: str | None) -> str:
    """One block, so that a failure ends it even where lines are pasted one by one."""
    before, server, beside = order_of(steps)
    lines = []
    if needs_recent(steps):
        too_old = f"$PSVersionTable.PSVersion -lt '{RECENT}'"
        lines.append(f"if ({too_old}) {{ throw 'These steps need PowerShell {RECENT} or later.' }}")
    lines += _downloads(before)
    lines += _in_background(server, beside, base_url) if beside else _statements(server)
    return "\n".join(["& {", *_indented(lines), "}"])


def question_text(question: Question) -> str:
    """In Windows PowerShell, curl is another name for a cmdlet."""
    lines = [f"Invoke-RestMethod {quote(question.url)}", "-Method Post -ContentType 'application/json'"]
    if question.authorization:
        lines.append(f"-Headers @{{ Authorization = {_string(question.authorization)} }}")
    return " `\n  ".join([*lines, f"-Body {_string(question.body)} |"]) + "\n  ConvertTo-Json -Depth 9"


def _downloads(steps: Sequence[Step]) -> list[str]:
    return [line for step in steps for line in (*_statements(step), _STOP_AT_FAILURE)]


def _in_background(server: Step, beside: Sequence[Step], base_url: str | None) -> list[str]:
    """The server shares the window, and so Ctrl-C reaches it. Start-Process takes its arguments as one line."""
    saved, (program, *arguments) = _shadowed(server), server.argv
    line = " ".join(word if _ONE_WORD.fullmatch(word) else f'"{with_home_as_reference(word)}"' for word in arguments)
    started = f"Start-Process {quote(program, saved)} {_string(line, saved)}"
    ask = f"$null = Invoke-RestMethod {quote(f'{base_url}/models')}"
    wait = f"while (-not $server.HasExited) {{ try {{ {ask}; break }} catch {{ Start-Sleep 1 }} }}"
    return [
        *_assignments(server, saved),
        f"$server = {started} -NoNewWindow -PassThru -ErrorAction Stop",
        "try {",
        *_indented([wait, *_downloads(beside)]),
        "} catch { Stop-Process $server -ErrorAction Ignore; throw }",
        "$server | Wait-Process",
    ]


def _statements(step: Step) -> list[str]:
    saved = _shadowed(step)
    first, *rest = (_words(line, saved) for line in lines_of(step.argv))
    *continued, last = f"& {first}", *_indented(rest)
    return [*_assignments(step, saved), *(f"{line} `" for line in continued), last]


@lru_cache(maxsize=4096)
def _words(line: tuple[str, ...], saved: tuple[str, ...]) -> str:
    return " ".join(quote(token, saved) for token in line)


def _own_variables(step: Step) -> dict[str, str]:
    return {name: value for name, value in step.env.items() if value != f"${{{name}}}"}


def _shadowed(step: Step) -> tuple[str, ...]:
    """A reference means the reader's value, and not the one that this step sets."""
    own = _own_variables(step)
    return tuple(name for name in variables_in(values_in([step])) if name in own) if own else ()


def _assignments(step: Step, saved: Collection[str]) -> Iterator[str]:
    yield from (f"$old{name} = $env:{name}" for name in saved)
    yield from (f"$env:{name} = {_string(value, saved)}" for name, value in _own_variables(step).items())


def _indented(lines: Sequence[str]) -> list[str]:
    """A line break inside a value is left as it is."""
    return [f"  {line}" for line in lines]


def quote(value: str, saved: tuple[str, ...] = ()) -> str:
    """One argument that PowerShell turns into the value, with its references filled in."""
    return value if _BARE.fullmatch(value) else _string(value, saved)


def _string(value: str, saved: Collection[str] = ()) -> str:
    """PowerShell takes typographic quotes for plain ones."""
    pieces = list(parts(value))
    literals = [piece for piece in pieces if isinstance(piece, str)]
    if literals == pieces:
        return "'" + _SINGLE_QUOTE.sub(lambda mark: mark[0] * 2, "".join(literals)) + "'"
    written = (
        re.sub('[`$"“”„]', r"`\g<0>", piece) if isinstance(piece, str) else _variable(piece.name, saved)
        for piece in pieces
    )
    return f'"{"".join(written)}"'


def _variable(name: str, saved: Collection[str]) -> str:
    if name in saved:
        return f"${{old{name}}}"
    return f"${{{name}}}" if name in ("HOME", "PWD") else f"${{env:{name}}}"
