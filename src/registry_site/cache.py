"""Results that earlier runs worked out, each under a hash of all that it depends on. Any of them may be missing."""

import os
import sqlite3
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from zlib import crc32

from platformdirs import user_cache_path

from registry_site.resources import bundled

MOST_BYTES = 512 * 2**20
_PAGE_BYTES = 8192
_MOST_WAIT_S = 1
_FAULTS = (sqlite3.Error, UnicodeDecodeError)
"""SQLite's message about a damaged file may quote bytes that Python cannot decode."""
_USABLE_LATER = ("SQLITE_BUSY", "SQLITE_READONLY", "SQLITE_CANTOPEN")


def key_of(*inputs: bytes | str) -> bytes:
    """The program is an input of every result."""
    return _hash_of((_program(), *inputs))


def _hash_of(parts: Iterable[bytes | str]) -> bytes:
    hash = sha256()
    for part in parts:
        data = part if isinstance(part, bytes) else part.encode(errors="surrogatepass")
        hash.update(b"%d:" % len(data))
        hash.update(data)
    return hash.digest()


@cache
def _program() -> bytes:
    """Its code, tables and templates, and the versions of Python and of every installed library."""
    package = Path(__file__).parent
    libraries = sorted(found.name for folder in sys.path for found in Path(folder).glob("*-info"))
    return _hash_of((sys.version, *libraries, *_files_in(package), *_files_in(bundled("templates"))))


def _files_in(top: Path) -> Iterator[bytes | str]:
    for folder, inner, names in os.walk(top):
        inner[:] = sorted(set(inner) - {"__pycache__", "bundled"})
        for name in sorted(name for name in names if not name.startswith(".")):
            yield f"{folder.removeprefix(str(top))}/{name}"
            with open(f"{folder}/{name}", "rb", buffering=0) as file:  # noqa: PTH123 (a Path costs more than the read)
                yield file.readall()


def kept(keys: Iterable[bytes]) -> Iterator[tuple[bytes, bytes]]:
    """Yields each key that has a sound result, with that result."""
    with suppress(*_FAULTS, OSError), _database() as database:
        for key in keys:
            rows = database.execute("SELECT checksum, CAST(value AS BLOB) FROM results WHERE key = ?", (key,))
            yield from ((key, value) for checksum, value in rows if value and checksum == _checksum(key, value))


def keep(results: Iterable[tuple[bytes, bytes]]) -> None:
    with suppress(*_FAULTS, OSError), _database() as database:
        rows = ((key, _checksum(key, value), value) for key, value in results)
        database.executemany("REPLACE INTO results VALUES (?, ?, ?)", rows)


def _checksum(key: bytes, value: bytes) -> int:
    return crc32(value, crc32(key))


@contextmanager
def _database() -> Iterator[sqlite3.Connection]:
    """One transaction, since a connection must not outlive a fork. A damaged or full database is thrown away."""
    path = user_cache_path("registry-site", appauthor=False) / "results.sqlite"
    if not path.is_absolute():
        raise FileNotFoundError("The current folder may be a registry, so a cache is never looked for there.")
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with closing(sqlite3.connect(path, _MOST_WAIT_S)) as database, database:
            database.executescript(f"""
                PRAGMA page_size = {_PAGE_BYTES};
                PRAGMA max_page_count = {MOST_BYTES // _PAGE_BYTES};
                PRAGMA synchronous = OFF;
                CREATE TABLE IF NOT EXISTS results (key BLOB PRIMARY KEY, checksum INTEGER, value BLOB);
                BEGIN;
            """)
            yield database
    except _FAULTS as error:
        if not getattr(error, "sqlite_errorname", "").startswith(_USABLE_LATER):
            path.unlink()
        raise
