"""The one speed that stands for a recipe: one stream, a typical value, never the best and never a total."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

from registry_site.derive.evidence import Evidence, Kind

SHORT_CONTEXT = 4096
REPRODUCED_WITHIN = 0.25


@dataclass(frozen=True)
class Headline:
    """One stream's decode speed, in tokens a second. `measurement` names where it comes from."""

    decode_tps: float
    kind: Kind
    condition: str
    measurement: str
    approximate: bool


class Offer(NamedTuple):
    decode_tps: float
    context: int | None
    approximate: bool
    evidence: Evidence


def offer_of(evidence: Evidence) -> Offer | None:
    """A measurement's single-stream point of least context."""
    offers = [
        Offer(point.decode_tps, point.context, point.approximate, evidence)
        for point in evidence.sound_points
        if point.concurrency == 1 and point.decode_tps and not point.failed
    ]
    if not offers or evidence.state == "stale":
        return None
    least = min(map(_length, offers))
    return _lower_median([offer for offer in offers if _length(offer) == least])


def headline_of(offers: Sequence[Offer]) -> Headline | None:
    if not offers:
        return None
    offers = [offer for offer in offers if offer.evidence.kind == "everyday"] or offers
    chosen = _lower_median([offer for offer in offers if (offer.context or 0) <= SHORT_CONTEXT] or offers)
    return Headline(
        chosen.decode_tps, chosen.evidence.kind, _condition(chosen), chosen.evidence.name, chosen.approximate
    )


def is_reproduced(offers: Iterable[Offer]) -> bool:
    signed = [
        (offer.decode_tps, author.casefold().lstrip("@"))
        for offer in offers
        if offer.evidence.state == "current" and (author := offer.evidence.measurement.author)
    ]
    pairs = combinations(sorted(signed), 2)
    return any(one != other and faster <= slower * (1 + REPRODUCED_WITHIN) for (slower, one), (faster, other) in pairs)


def rank(headline: Headline | None) -> tuple[int, float]:
    """A sort key: everyday above conditional above none, then the faster first."""
    return (2, 0) if headline is None else (int(headline.kind != "everyday"), -headline.decode_tps)


def _length(offer: Offer) -> float:
    """An unknown context comes after the short ones that are known, and before the long ones."""
    return SHORT_CONTEXT + 0.5 if offer.context is None else offer.context


def _lower_median(offers: Sequence[Offer]) -> Offer:
    return sorted(offers, key=lambda offer: offer.decode_tps)[(len(offers) - 1) // 2]


def _condition(offer: Offer) -> str:
    workload = offer.evidence.measurement.workload
    prompt = f"{workload} prompt" if workload else "prompt not stated"
    context = "context not stated" if offer.context is None else f"context {offer.context:,}"
    return f"1 request, {prompt}, {context}, {offer.evidence.speculation.words}"
