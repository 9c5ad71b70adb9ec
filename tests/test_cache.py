import os
import random
import re
import shutil
import sqlite3
import subprocess
from collections import defaultdict
from contextlib import closing

import pytest
import yaml

from markup import tree
from registry_site import cache
from registry_site.answer.adviser import Adviser
from registry_site.answer.phrases.language import vocabulary
from registry_site.catalog import build, vetting
from registry_site.catalog.build import build_catalog
from registry_site.records.registry import Registry
from registry_site.site.build import site_files
from registry_site.site.rendering import Site
from registry_site.site.route import Keyed
from scratch import BARE, PINNED, PROGRAM, PROJECT, TOKEN, cli
from stocked import write_stocked_registry

pytestmark = pytest.mark.usefixtures("empty_cache")


@pytest.fixture
def registry(scratch):
    scratch.write("recipes/card.yaml", PINNED + "notes: As it was.\n")
    scratch.write("recipes/mac.yaml", BARE.replace("card", "mac"))
    return scratch


@pytest.fixture
def stocked(tmp_path):
    """A few real recipes, on devices of which some share a chip."""
    root = write_stocked_registry(tmp_path / "stocked")
    for path in sorted((root / "recipes").iterdir()):
        if not re.search("gpt-oss-20b|llama-3.1-8b|qwen3.6-27b", yaml.safe_load(path.read_text())["model"]):
            remove_recipe(path)
    used = "".join(path.read_text() for path in (root / "recipes").iterdir())
    for path in [*(root / "models").iterdir(), *(root / "hardware").iterdir()]:
        if path.stem not in used:
            path.unlink()
    change(root / "hardware/rtx-3090-24gb.yaml", chip="3090")
    sibling = "name: Larger card\nchip: '3090'\nvendor: nvidia\nkind: discrete\nmemory_gb: 48\nbandwidth_gb_s: 936\n"
    (root / "hardware/larger.yaml").write_text(sibling + "compute_capability: 8.6\n")
    (root / "about.md").write_text("About us.")
    change(root / "registry.yaml", pages=[{"title": "About", "file": "about.md"}], footer="about.md")
    return root


def change(path, **fields):
    path.write_text(yaml.safe_dump(yaml.safe_load(path.read_text()) | fields))


def remove_recipe(path):
    path.unlink()
    shutil.rmtree(path.parents[1] / "measurements" / path.stem, ignore_errors=True)


def calls_of(monkeypatch, owner, name, noted):
    calls, real = [], getattr(owner, name)
    monkeypatch.setattr(owner, name, lambda *args, **named: calls.append(noted(*args)) or real(*args, **named))
    return calls


def test_after_random_edits_a_warm_build_equals_a_cold_one(stocked, tmp_path):
    rng, options = random.Random(1), []

    def any_of(pattern):
        return rng.choice(sorted(stocked.glob(pattern)))

    def hub_answer():
        weights = (yaml.safe_load(path.read_text()).get("weights", ()) for path in sorted(stocked.glob("recipes/*")))
        repo = rng.choice([each["repo"] for listed in weights for each in listed if "repo" in each])
        (stocked / "upstream.json").write_text(
            f'{{"hub": {{"{repo}": {{"checked": "2026-01-01", "state": "gated"}}}}}}'
        )

    edits = [
        lambda: change(any_of("recipes/*"), notes="Other notes."),
        lambda: change(any_of("recipes/*"), title="Another title", former_ids=["once"]),
        lambda: change(any_of("recipes/*"), withdrawn="It no longer runs."),
        lambda: change(any_of("recipes/*"), hardware={"id": "larger"}),
        lambda: shutil.copy(any_of("recipes/*3090*"), stocked / "recipes/a-copy.yaml"),
        lambda: remove_recipe(any_of("recipes/*")),
        lambda: (path := any_of("recipes/*")).rename(path.with_suffix(".yml")),
        lambda: change(any_of("measurements/*/*"), points=[{"concurrency": 1, "decode_tps": rng.randint(9, 90)}]),
        lambda: any_of("measurements/*/*").unlink(),
        lambda: change(any_of("models/*"), name="Another name", max_context=16384),
        lambda: change(any_of("hardware/*"), short_name="Renamed", bandwidth_gb_s=500),
        lambda: change(stocked / "registry.yaml", title="Another site"),
        lambda: (stocked / "about.md").write_text("See [the plan](plan.pdf)."),
        lambda: options.extend(["--base-url", "https://example.org/moved"]),
        hub_answer,
    ]
    rng.shuffle(edits)
    options += ["--repository", "https://github.com/team/registry"]

    def built(out, **env):
        problems = cli("validate", "--root", stocked, env=env).output
        cli("build", "--root", stocked, "--out", out, "--workers", 1, *options, env=env)
        return problems, tree(out)

    before = built(tmp_path / "warm")
    for number, edit in enumerate(edits):
        edit()
        warm = built(tmp_path / "warm")
        assert before != warm == built(tmp_path / f"cold{number}", XDG_CACHE_HOME=str(tmp_path / f"cache{number}"))
        before = warm


def test_a_file_whose_key_is_the_same_needs_none_of_the_records_that_changed(stocked, monkeypatch, tmp_path):
    def keyed_files(run):
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / f"cache{run}"))
        files = site_files(build_catalog(stocked).catalog)
        return {(name, file.key()): file() for name, file in files.items() if isinstance(file, Keyed)}

    def edit(path):
        name, score = f"New {path.stem}", {"index": "Another index", "value": 9, "source": "https://example.org/"}
        if path.parent.name == "hardware":
            change(path, name=name, short_name=name, bandwidth_gb_s=777, usable_memory_gb=7)
        elif path.parent.name == "models":
            change(path, name=name, family=name, max_context=16384, scores=[score])
        else:
            remove_recipe(path)

    seen, compared, paths = keyed_files("all"), defaultdict(set), sorted(stocked.glob("[hmr]*/*.yaml"))
    random.Random(1).shuffle(paths)
    for path in paths:
        edit(path)
        for (name, key), content in keyed_files(path.stem).items():
            compared[path.parent.name] |= {name.partition("/")[0]} if (name, key) in seen else set()
            assert seen.setdefault((name, key), content) == content, name
    assert compared == {
        "recipes": {"recipes", "hardware", "models", "finder"},
        "models": {"recipes", "models", "finder"},
        "hardware": {"hardware"},
    }


def test_a_models_steps_do_not_depend_on_the_recipes_of_another(scratch):
    scratch.write("hardware/twin.yaml", scratch.read("hardware/card.yaml").replace("Card", "Twin"))
    scratch.write("models/other.yaml", scratch.read("models/dense.yaml").replace("org/", "other/"))
    on_twin = PINNED.replace("id: card", "id: twin")
    for name, text in {"b": PINNED, "c": on_twin}.items():
        scratch.write(f"recipes/{name}.yaml", text)
    before = site_files(scratch.catalog())["finder/steps/dense.json"]()
    scratch.write("recipes/a.yaml", on_twin.replace("model: dense", "model: other"))
    assert site_files(scratch.catalog())["finder/steps/dense.json"]() == before and b"install c" in before


def test_only_recipes_whose_inputs_changed_are_derived_again(registry, monkeypatch):
    registry.catalog()
    derived = calls_of(monkeypatch, build, "check_recipe", lambda registry, files: files.id)
    vetted = calls_of(monkeypatch, vetting, "_vet", lambda registry: "vetted")
    for command in (["validate"], ["show", "card"], ["find", "--hardware", "3090"]):
        registry.cli(*command)
    assert derived + vetted == []
    registry.write("hardware/card.yaml", registry.read("hardware/card.yaml").replace("name: Card", "name: New"))
    assert (registry.recipe(id="card").rig, derived) == ("New", ["card"])


def test_the_settings_that_bear_on_a_recipe_are_among_its_inputs(registry):
    scores = [{"index": index, "value": 30, "source": "https://example.org/"} for index in ("Alpha", "Omega")]
    change(registry.root / "models/dense.yaml", scores=scores)
    first = registry.recipe(PINNED.replace("[--gpus, all]", "[--gpus, all, --privileged]"))
    change(registry.root / "registry.yaml", approved=[first.fingerprint])
    assert sum(check.passed for check in registry.recipe().checks) > sum(check.passed for check in first.checks)
    for index in ("Alpha", "Omega"):
        change(registry.root / "registry.yaml", rank_by=index)
        assert registry.recipe().intelligence.index == index


def test_the_names_of_devices_are_the_same_when_kept_and_follow_an_edit(registry):
    devices = registry.catalog().hardware
    assert vocabulary(devices) == vocabulary(devices)
    registry.cli("find", "--hardware", "zephyr", expect=1)
    change(registry.root / "hardware/mac.yaml", aliases=["Zephyr"])
    assert "Test Mac" in registry.cli("find", "--hardware", "zephyr").output


def test_a_rebuild_renders_only_the_costly_pages_whose_inputs_changed(registry, monkeypatch):
    registry.build()
    rendered = calls_of(monkeypatch, Site, "page", lambda site, template, address: address)
    answered = calls_of(monkeypatch, Adviser, "answer", lambda adviser, rig: rig.id)
    registry.write("recipes/card.yaml", PINNED + "notes: As it is now.\n")
    assert "As it is now." in registry.build("--workers", 1).html("recipes/card")
    assert {page for page in rendered if page.count("/") == 2} == {"recipes/card/", "hardware/card/", "models/dense/"}
    assert answered == ["card"]


def test_a_page_that_was_changed_or_deleted_is_written_again(registry):
    before, page = tree(registry.build().site), registry.site / "recipes/card/index.html"
    status = page.stat()
    page.write_bytes(page.read_bytes().replace(b"As it was.", b"As it is!!"))
    os.utime(page, ns=(status.st_atime_ns, status.st_mtime_ns))
    (registry.site / "hardware/mac/index.html").unlink()
    assert before != tree(registry.site)
    assert tree(registry.build().site) == before


def test_a_file_that_is_saved_during_a_run_is_not_taken_for_what_it_was(registry, monkeypatch):
    original, read = registry.read("recipes/card.yaml"), Registry.read_recipe

    def saved_meanwhile(self, id):
        registry.write("recipes/card.yaml", PINNED + "notes: For a moment.\n")
        files = read(self, id)
        registry.write("recipes/card.yaml", original)
        return files

    with monkeypatch.context() as patch:
        patch.setattr(Registry, "read_recipe", saved_meanwhile)
        assert registry.recipe(id="card").notes == "For a moment."
    assert registry.recipe(id="card").notes == "As it was."


def test_a_change_to_the_programs_tables_or_templates_shows(registry, tmp_path):
    program = tmp_path / "program"
    for name in ("src", "templates", "schemas"):
        shutil.copytree(PROJECT / name, program / name)
    shutil.copy(PROJECT / "CONTRIBUTING.md", program)

    def page_after(file, old, new):
        (program / file).write_text((program / file).read_text().replace(old, new))
        subprocess.run(
            [*PROGRAM, "build", "--root", registry.root, "--out", registry.site], cwd=program / "src", check=True
        )
        return registry.html("recipes/card")

    meaning = next(flag.meaning for flag in registry.recipe(id="card").launch.flags if flag.name == "--max-model-len")
    word = max(re.findall(r"\w+", meaning), key=len)
    assert "Novel" not in page_after("templates/recipe.html", "", "")
    assert "Novel heading" in page_after("templates/recipe/overview.html", "</h1>", "Novel heading</h1>")
    assert "Novelword" in page_after("src/registry_site/launch/engines/vllm.csv", word, "Novelword")


def test_nothing_with_an_error_is_kept(registry, empty_cache):
    registry.write("recipes/x.yaml", BARE + f"notes: {TOKEN}\n")
    registry.write("hardware/mac.yaml", registry.read("hardware/mac.yaml") + f"notes: {TOKEN}\n")
    assert [problem.code for problem in registry.problems()].count("secret") == 2
    assert TOKEN.encode() not in empty_cache.read_bytes()


DAMAGE = {
    "emptied": lambda data: b"",
    "cut": lambda data: data[: len(data) // 2 + 1],
    "another file": lambda data: b"Not a database. " * 100,
    "a changed result": lambda data: data.replace(b"As it was.", b"As it is!!").replace(b"Test Card", b"Best Card"),
    "a changed column": lambda data: data.replace(b"checksum", b"checkers"),
    "a changed table": lambda data: data.replace(b"results", b"\xff\xfe\xfd\xfc\xfb\xfa\xf9"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_cache_costs_one_run(registry, empty_cache, monkeypatch, damage):
    site, sound = tree(registry.build().site), empty_cache.read_bytes()
    assert DAMAGE[damage](sound) != sound
    empty_cache.write_bytes(DAMAGE[damage](sound))
    assert tree(registry.build().site) == site
    derived = calls_of(monkeypatch, build, "check_recipe", lambda registry, files: files.id)
    assert (tree(registry.build().site), derived) == (site, [])


def test_whichever_bytes_are_changed_a_result_is_right_or_missing(empty_cache):
    rng = random.Random(1)
    results = {rng.randbytes(32): rng.randbytes(rng.choice([30, 3000])) for _ in range(10)}
    cache.keep(results.items())
    sound = empty_cache.read_bytes()
    assert dict(cache.kept(results)) == results
    places = [place for place, byte in enumerate(sound) if byte and not 200 < place % 8192 < 7800]
    for _ in range(300):
        data = bytearray(sound)
        for place in rng.sample(places, 3):
            data[place] = rng.randrange(256)
        empty_cache.write_bytes(data)
        assert dict(cache.kept(results)).items() <= results.items()
        cache.keep(results.items())


def test_a_cache_that_cannot_be_written_is_still_read(registry, empty_cache, monkeypatch):
    registry.catalog()
    # Permissions do not hold for root, but SQLite writes no file of a later version either.
    read_only = empty_cache.read_bytes()[:18] + b"\x03" + empty_cache.read_bytes()[19:]
    empty_cache.write_bytes(read_only)
    empty_cache.chmod(0o444)
    derived = calls_of(monkeypatch, build, "check_recipe", lambda registry, files: files.id)
    assert (registry.recipe(BARE + "notes: New.\n").notes, derived) == ("New.", ["x"])
    assert empty_cache.read_bytes() == read_only


@pytest.mark.parametrize("folder", ["{root}/registry.yaml", "relative"])
def test_without_a_place_for_it_there_is_no_cache_and_no_complaint(registry, monkeypatch, folder):
    monkeypatch.chdir(registry.root)
    before, place = tree(registry.root), folder.format(root=registry.root)
    shown = registry.cli("show", "card", env={"XDG_CACHE_HOME": place, "HOME": place}).output
    assert (shown, tree(registry.root)) == (registry.cli("show", "card").output, before)


def test_a_cache_that_another_process_holds_is_left_to_it(registry, empty_cache, monkeypatch):
    monkeypatch.setattr(cache, "_MOST_WAIT_S", 0)
    site = tree(registry.build().site)
    with closing(sqlite3.connect(empty_cache)) as other:
        other.execute("BEGIN EXCLUSIVE")
        assert tree(registry.build().site) == site
    assert empty_cache.exists()


def test_builds_that_share_a_cache_at_once_are_all_right(registry, tmp_path):
    command = [*PROGRAM, "build", "--root", registry.root, "--out"]
    builds = [subprocess.Popen([*command, tmp_path / str(number)]) for number in range(3)]
    assert [each.wait() for each in builds] == [0, 0, 0]
    registry.cli("build", "--out", registry.site, env={"XDG_CACHE_HOME": str(tmp_path / "other")})
    assert [tree(tmp_path / str(number)) for number in range(3)] == [tree(registry.site)] * 3


def test_a_full_cache_starts_again(empty_cache, monkeypatch):
    monkeypatch.setattr(cache, "MOST_BYTES", 200_000)
    found = []
    for key in (bytes([number]) for number in range(12)):
        cache.keep([(key, key * 50_000)])
        assert sum(path.stat().st_size for path in empty_cache.parent.iterdir()) <= 200_000
        found.append(bool(dict(cache.kept([key]))))
    assert found == [True, True, True, False] * 3
