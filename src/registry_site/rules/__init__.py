"""Checks across fields and records, one topic a file. They yield findings and print nothing.

A rule added after a release may only warn: records that were valid stay valid.
"""

from collections.abc import Iterator

from registry_site.derive.facts import Facts
from registry_site.records.problem import Finding
from registry_site.rules import container, flags, measurements, program, serving, tokens, unknowns, weights

RECIPE_RULES = (program, tokens, flags, container, serving, weights, unknowns, measurements)


def check_recipe(facts: Facts) -> Iterator[Finding]:
    for rule in RECIPE_RULES:
        yield from rule.check(facts)
