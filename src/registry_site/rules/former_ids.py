"""Each address belongs to one recipe."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from registry_site.records.problem import Finding


def check(former_ids: Mapping[str, Sequence[str]], ids: Collection[str]) -> Iterator[tuple[str, Finding]]:
    owners: dict[str, str] = {}
    for id, claimed in former_ids.items():
        for position, former in enumerate(claimed):
            if owner := former if former in ids else owners.get(former):
                message = f"the id `{former}` already belongs to the recipe `{owner}`"
                yield (
                    id,
                    Finding(("former_ids", position), "duplicate-id", message, "Remove it here, or rename the other."),
                )
            owners.setdefault(former, id)
