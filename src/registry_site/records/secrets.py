"""Recognising secrets, so that none is stored or printed."""

import re
from collections.abc import Iterator

KEY_FLAGS = frozenset({"--api-key", "--admin-api-key", "--hf-token", "-hft"})

_TOKEN_SHAPES = {
    "hf_": "[A-Za-z0-9]{30,}",
    "sk-": r"(?:(?:proj|ant|or|svcacct)-[\w-]{30,}|[A-Za-z0-9]{20,})",
    "ghp_": "[A-Za-z0-9]{30,}",
    "gho_": "[A-Za-z0-9]{30,}",
    "ghs_": "[A-Za-z0-9]{30,}",
    "ghu_": "[A-Za-z0-9]{30,}",
    "github_pat_": r"\w{30,}",
    "glpat-": r"[\w-]{20,}",
    "nvapi-": r"[\w-]{30,}",
    "dckr_pat_": r"[\w-]{20,}",
    "xoxb-": r"[\w-]{20,}",
    "AKIA": "[A-Z0-9]{16}",
    "AIza": r"[\w-]{35}",
    "-----BEGIN ": "[A-Z ]{0,20}PRIVATE KEY-----",
}
_TOKEN = "(?<![A-Za-z0-9])(?:{})".format("|".join(prefix + rest for prefix, rest in _TOKEN_SHAPES.items()))
# In prose, a word after a key flag is taken for a key only if it holds a digit: "set --api-key first" is no leak.
_KEY_IN_PROSE = r"[\"']?(?=[A-Za-z_.+/-]{0,200}\d)[\w.+/-]{4,}"
_KEY_LABEL = (
    r"(?:--(?:admin[-_])?api[-_]key|--hf[-_]token|(?<![\w-])-hft)[= ]+|Bearer "
    r"|_TOKEN=(?![\"']?\d{1,7}\b)|(?:API_KEY|_SECRET|PASSWORD)=|[?&](?:access_token|token|api_?key)="
)
_URL_USER, _URL_PASSWORD = r"://[^\s/:@]{0,200}:", r"[^\s/@$<\[][^\s/@]{0,200}(?=@)"
_PASSWORD_IN_URL = re.compile(_URL_USER + _URL_PASSWORD)
_SECRET = re.compile(f"{_TOKEN}|(?P<label>{_KEY_LABEL}|(?P<url>{_URL_USER}))(?(url){_URL_PASSWORD}|{_KEY_IN_PROSE})")
_SECRET_NAME = re.compile(r"(?:^|_)(?:TOKEN|API_?KEY|ACCESS_KEY|SECRET|SECRET_KEY|PASSWORD|PASSWD)$", re.IGNORECASE)
_SETTINGS_NAMED_TOKEN = re.compile(r"_(?:IMPLICIT|PER|MAX|EOS|BOS|PAD|FIRST)_TOKEN$", re.IGNORECASE)
_WORDS_NEAR_SECRETS = ("key", "secret", "passw", "bearer", "-hft", "hf-token")
_TOKEN_AS_A_NAME = re.compile(r"token(?![a-z]| [a-z(])")


def may_hold_secret(text: str) -> bool:
    """A quick test that spares nearly every file the slower ones."""
    lower = text.lower()
    return bool(
        any(map(text.__contains__, _TOKEN_SHAPES))
        or any(map(lower.__contains__, _WORDS_NEAR_SECRETS))
        or _TOKEN_AS_A_NAME.search(lower)
        or ("@" in text and _PASSWORD_IN_URL.search(text))
    )


def find_secret(text: str) -> re.Match[str] | None:
    return _SECRET.search(text)


def find_secrets(text: str) -> Iterator[re.Match[str]]:
    return _SECRET.finditer(text)


def redact(text: str) -> str:
    return _SECRET.sub(lambda match: f"{match['label'] or ''}[secret]", text)


def is_key_flag(name: str) -> bool:
    return name.replace("_", "-") in KEY_FLAGS


def is_secret_name(variable: str) -> bool:
    return bool(_SECRET_NAME.search(variable)) and not _SETTINGS_NAMED_TOKEN.search(variable)
