import json
import subprocess
from importlib import metadata

import pytest

from git_repository import Repository
from registry_site.catalog.build import build_catalog
from registry_site.contribute import new_registry
from scratch import PROJECT, REVISION, cli


@pytest.fixture(autouse=True)
def installed_from(tmp_path_factory, monkeypatch):
    """Tells the program where it came from, which is at first nowhere."""
    folder = tmp_path_factory.mktemp("installation")
    monkeypatch.setattr(metadata, "distribution", lambda name: metadata.PathDistribution(folder))
    return lambda **origin: (folder / "direct_url.json").write_text(json.dumps(origin))


def test_a_new_registry_is_valid_and_builds_at_once(tmp_path):
    root = tmp_path / "our team" / "recipes"
    assert "say in requirements.txt" in cli("init", root).stdout
    # Devices and models come from the live records, and a valid one may have a warning.
    assert {problem.file.partition("/")[0] for problem in build_catalog(root).problems} <= {"hardware", "models"}
    assert (root / "schemas/recipe.schema.json").is_file()
    cli("build", "--root", root)
    counts = json.loads((root / "_site/api/v1/index.json").read_text())["counts"]
    assert counts["recipes"] == 0
    assert all(counts[kind] == len(list(PROJECT.glob(f"{kind}/*.yaml"))) for kind in ("hardware", "models"))
    pages = list(root.glob("_site/hardware/*/index.html"))
    assert sum("basis-suggested" in page.read_text() for page in pages) > len(pages) / 2
    assert "_site/" in (root / ".gitignore").read_text() and not list(root.rglob("dot-*"))


def test_a_fresh_clone_counts_as_empty(tmp_path):
    (tmp_path / ".git").mkdir()
    cli("init", tmp_path)
    assert (tmp_path / ".github/workflows/deploy.yml").is_file()


@pytest.mark.parametrize("name", ["README.md", ".env"])
def test_a_folder_in_use_is_left_alone(tmp_path, name):
    (tmp_path / name).write_text("mine")
    assert f"in use: it holds {name}" in cli("init", tmp_path, expect=1).stderr
    assert "not a folder" in cli("init", tmp_path / name, expect=1).stderr
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(name, "mine")]


def test_a_failure_midway_leaves_the_folder_ready_for_another_try(tmp_path, monkeypatch):
    write_whole = new_registry.write_whole

    def until_the_disk_is_full(root, name, text):
        if name.startswith("schemas/"):
            raise OSError(28, "No space left on device")
        write_whole(root, name, text)

    monkeypatch.setattr(new_registry, "write_whole", until_the_disk_is_full)
    assert "No space left" in cli("init", tmp_path, expect=1).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    ("url", "wanted"),
    [
        ("https://example.org/a/b", [f"registry-site @ git+https://example.org/a/b@{REVISION}"]),
        ("https://me:key@example.org:8443/a/b", [f"registry-site @ git+https://example.org:8443/a/b@{REVISION}"]),
        ("ssh://git@example.org:2222/a/b.git", [f"registry-site @ git+https://example.org/a/b@{REVISION}"]),
        ("git@work:a/b.git", []),
        ("http://example.org:3000/a/b", []),
        ("file:///home/me/b", []),
    ],
)
def test_workflows_install_this_very_release_where_they_can_reach_it(tmp_path, installed_from, url, wanted):
    installed_from(url=url, vcs_info={"vcs": "git", "commit_id": REVISION})
    cli("init", tmp_path / "new")
    lines = (tmp_path / "new/requirements.txt").read_text().splitlines()
    assert [line for line in lines if not line.startswith("#")] == wanted


def test_a_clone_names_its_commit_only_once_that_is_pushed(tmp_path, installed_from, monkeypatch):
    clone = Repository(tmp_path).commit()
    clone.git("remote", "add", "origin", "git@example.org:a/b.git")
    installed_from(url=tmp_path.as_uri(), dir_info={"editable": True})
    monkeypatch.setattr(new_registry, "bundled", lambda name: tmp_path / name)
    assert new_registry.own_requirement() is None
    clone.git("update-ref", "refs/remotes/origin/main", "HEAD")
    commit = clone.git("rev-parse", "HEAD").strip()
    assert new_registry.own_requirement() == f"registry-site @ git+https://example.org/a/b@{commit}"


def test_make_build_says_what_it_lacks_and_installs_before_it_builds(tmp_path):
    cli("init", tmp_path)
    lacking = subprocess.run(["make", "build"], cwd=tmp_path, capture_output=True, text=True)
    assert lacking.returncode and "Say in requirements.txt" in lacking.stderr and not (tmp_path / ".venv").exists()
    planned = subprocess.check_output(["make", "--dry-run", "build"], cwd=tmp_path, text=True)
    assert "--requirement requirements.txt" in planned and ".venv/bin/registry-site build\n" in planned
