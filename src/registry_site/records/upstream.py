"""upstream.json: the last answers of the Hub, GitHub and image registries. A failure to ask is never stored."""

from typing import Literal

from pydantic import Field

from registry_site.records.fields import Count, CountOrZero, Day, HubRepo, Name, Record, Url


class HubFile(Record):
    exists: bool
    size_bytes: int | None = Field(None, ge=0, le=10**16, description="With its other parts, if it is split.")


class HubRevision(Record):
    exists: bool
    checked: Day
    commit: Name | None = Field(None, description="Where the revision is a branch, a tag or a short hash.")
    size_bytes: int | None = Field(None, ge=0, le=10**16, description="Of its safetensors weights.")
    files: dict[str, HubFile] = Field(default_factory=dict, description="By `weights[].file`.")


class HubAnswer(Record):
    checked: Day
    state: Literal["public", "gated", "disabled", "not-visible"] = Field(
        description="The Hub answers alike for a deleted repository and a private one: not-visible."
    )
    renamed_to: HubRepo | None = None
    latest_revision: Name | None = None
    license: Name | None = None
    revisions: dict[str, HubRevision] = Field(default_factory=dict)


class GitHubAnswer(Record):
    checked: Day
    state: Literal["public", "not-visible"]
    moved_to: Url | None = None
    stars: CountOrZero | None = None
    pushed: Day | None = None
    archived: bool = False
    etag: Name | None = None


class ImageAnswer(Record):
    checked: Day
    state: Literal["present", "gone", "not-visible"]
    digest: Name | None = None


class Upstream(Record):
    """Each answer is filed under the value as the recipe gives it."""

    format: Count = 1
    hub: dict[str, HubAnswer] = Field(default_factory=dict, description="By `weights[].repo`.")
    github: dict[str, GitHubAnswer] = Field(default_factory=dict, description="By `repository`.")
    images: dict[str, ImageAnswer] = Field(default_factory=dict, description="By image.")
