"""Reading one file as one record."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from pydantic import ValidationError

from registry_site.load import yaml_values
from registry_site.load.decoding import MIB, Unreadable, read_text
from registry_site.load.document import Document
from registry_site.load.leaks import find_leaks
from registry_site.load.messages import describe
from registry_site.records.fields import Record
from registry_site.records.problem import Finding, Problem
from registry_site.records.secrets import redact
from registry_site.records.settings import FORMAT

R = TypeVar("R", bound=Record)
MOST_PROBLEMS_A_FILE = 50
_MOST_UPSTREAM_BYTES = 50 * MIB


@dataclass
class RecordFile(Generic[R]):
    """Where there are problems, `record` holds the fields that were sound, so that they can be checked further."""

    document: Document
    values: dict[str, Any]
    record: R | None
    problems: list[Problem]

    def report(self, finding: Finding) -> None:
        if len(self.problems) >= MOST_PROBLEMS_A_FILE and (finding.severity == "warning" or self.failed):
            return
        problem = self.document.place(finding)
        # Another message about the same line could repeat the secret.
        if not any(known.code == "secret" and known.line == problem.line for known in self.problems):
            self.problems.append(problem)

    @property
    def failed(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)


def read_record(root: Path, file: str, kind: type[R]) -> RecordFile[R]:
    try:
        text = read_text(root / file, _MOST_UPSTREAM_BYTES if file.endswith(".json") else MIB)
    except Unreadable as fault:
        return _unreadable(Document(file, ""), fault)
    return parse_record(file, text, kind)


def parse_record(file: str, text: str, kind: type[R]) -> RecordFile[R]:
    document = Document(file, text)
    try:
        values = _values(file, text, kind)
    except Unreadable as fault:
        return _unreadable(document, fault)
    read: RecordFile[R] = RecordFile(document, values, None, find_leaks(document, values)[:MOST_PROBLEMS_A_FILE])
    try:
        read.record = kind.model_validate(values)
    except ValidationError as error:
        findings = list(describe(error, kind))
        for finding in findings:
            read.report(finding)
        read.record = _sound_part(kind, values, findings)
    return read


def _values(file: str, text: str, kind: type[Record]) -> dict[str, Any]:
    values = _json(text) if file.endswith(".json") else yaml_values.parse(text)
    required = [name for name, field in kind.model_fields.items() if field.is_required()]
    if values is None and required:
        raise Unreadable("empty-file", "the file is empty", f"It needs at least: {', '.join(required)}.")
    if not isinstance(values, dict | None):
        hint = "Write one record a file, as `key: value` lines with a space after each colon."
        raise Unreadable("wrong-shape", "the file is not a mapping of fields", hint)
    version = str((values or {}).get("format", FORMAT))
    if "format" in kind.model_fields and version.isdecimal() and float(version) > FORMAT:
        message = f"format {version[:20]} is newer than this registry-site reads ({FORMAT}): upgrade registry-site"
        raise Unreadable("newer-format", message, "Upgrade registry-site, and leave the records as they are.")
    return values or {}


def _json(text: str) -> Any:
    hint = "Restore the file from git, or delete it and run `registry-site refresh`."
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise Unreadable(
            "json-syntax", f"this is not valid JSON: {error.msg}", hint, error.lineno, error.colno
        ) from None
    except (RecursionError, ValueError):
        raise Unreadable("json-syntax", "the JSON is nested too deeply, or has a number too long", hint) from None


def _sound_part(kind: type[R], values: dict[str, Any], findings: list[Finding]) -> R | None:
    faulty = {finding.path[0] for finding in findings if finding.path}
    try:
        return kind.model_validate({key: value for key, value in values.items() if key not in faulty})
    except ValidationError:
        return None


def _unreadable(document: Document, fault: Unreadable) -> RecordFile[R]:
    problem = Problem(document.file, fault.line, fault.column, "error", fault.code, redact(fault.message), fault.hint)
    return RecordFile(document, {}, None, [problem, *find_leaks(document, None)])
