"""Running git, and GitHub's gh. Neither may stop to ask for a password."""

import os
import re
import subprocess
from contextlib import suppress
from pathlib import Path

from registry_site.records.problem import Refusal
from registry_site.records.text import one_line

_NO_PROMPTS = {"GIT_TERMINAL_PROMPT": "0", "GH_PROMPT_DISABLED": "1"}
_HOSTED = re.compile(
    r"(?:(?P<scheme>https?|ssh)://(?:[^/]*@)?|[\w.-]+@)(?P<host>[\w.-]+)(?(scheme)(?P<port>:\d+)?)"
    r"[:/](?P<path>.+?)(?:\.git)?/?"
)


def output_of(folder: Path, *argv: str, **variables: str) -> str:
    environment = os.environ | _NO_PROMPTS | variables
    try:
        done = subprocess.run(
            argv, cwd=folder, env=environment, stdin=subprocess.DEVNULL, capture_output=True, check=False
        )
    except FileNotFoundError:
        raise Refusal(f"{argv[0]} is not installed.") from None
    if done.returncode:
        said = one_line(" ".join(without_password(done.stderr.decode(errors="replace")).split()))
        raise Refusal(f"`{argv[0]} {argv[1]}` failed: {said[:500]}")
    return os.fsdecode(done.stdout).rstrip("\r\n")


def answer_of(folder: Path, *argv: str) -> str:
    """Empty where the program has none."""
    with suppress(Refusal):
        return output_of(folder, *argv)
    return ""


def without_password(text: str) -> str:
    return re.sub(r"(https?://)[^/\s]*@", r"\1", text)


def web_page(address: str) -> str | None:
    """The port of an SSH address is not that of its pages."""
    if not (hosted := _HOSTED.fullmatch(address)):
        return None
    port = hosted["port"] if hosted["scheme"] in ("http", "https") else None
    return f"{'http' if hosted['scheme'] == 'http' else 'https'}://{hosted['host']}{port or ''}/{hosted['path']}"
