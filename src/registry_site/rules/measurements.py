"""Points that cannot be true are reported where they are written."""

from collections.abc import Iterator

from registry_site.derive.facts import Facts
from registry_site.records.problem import Finding

_HINT = (
    "Check it against its source: a total belongs in decode_tps_total. Until then it is shown but counts for nothing."
)


def check(facts: Facts) -> Iterator[Finding]:
    for evidence in facts.evidence:
        for position, reason in enumerate(evidence.suspicions):
            if reason:
                yield Finding(
                    ("points", position), "suspect-point", f"suspect point: {reason}", _HINT, "warning", evidence.name
                )
