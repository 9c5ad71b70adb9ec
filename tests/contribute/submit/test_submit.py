"""From a real llama-server to a branch in a bare repository."""

import os
import shutil
import subprocess
from pathlib import Path
from unittest import mock

import pytest

from scratch import BARE, REVISION, TOKEN
from tiny_llama import free_port, llama_server, write_model

pytestmark = pytest.mark.skipif(not shutil.which("llama-server"), reason="llama-server (llama.cpp) is not on PATH")

FILE, REPO, KEY = "Dense-8B-Q4_K_M.gguf", "someone/Dense-8B-GGUF", "opensesame"
RECIPE = f"""\
model: dense
hardware: {{id: card}}
engine: {{name: llama.cpp}}
quantization: Q4_K_M
weights: [{{repo: {REPO}, file: {FILE}, revision: {REVISION}}}]
launch:
  command: [./build/bin/llama-server]
  env: {{OMP_NUM_THREADS: 1}}
  args: [-hf, {REPO}, -hff, {FILE}, --ctx-size, 2048, -t, 1, --host, 0.0.0.0]
"""


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("weights") / FILE)


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """A stand-in for the build's list of GPUs, before a real server."""
    folder = tmp_path_factory.mktemp("build")
    (folder / "llama-server").write_text(
        f'#!{shutil.which("bash")}\n[ "$1" = --list-devices ] && exec cat "{folder}/devices"\n'
        f'exec -a llama-server "{shutil.which("llama-server")}" "$@"\n'
    )
    (folder / "llama-server").chmod(0o755)
    return folder


@pytest.fixture(autouse=True)
def devices(build):
    (build / "devices").write_text("Available devices:\n  CUDA0: Test Card (24576 MiB, 20000 MiB free)\n")
    return build / "devices"


@pytest.fixture(scope="module")
def url(weights, build):
    variables = {"OMP_NUM_THREADS": "1", "HF_TOKEN": TOKEN, "LLAMA_API_KEY": KEY, "LANG": "C", "DIARY": "private"}
    with mock.patch.dict(os.environ, variables, PATH=f"{build}:{os.environ['PATH']}"):
        server = llama_server(weights, "-c", "2048")
        address = server.__enter__()
    yield address
    server.__exit__(None, None, None)


def test_one_command_and_a_yes(ada, url, weights):
    ada.hub.publish("other/Dense-8B-GGUF", "f" * 40, {FILE: weights.read_bytes()[::-1]})
    ada.hub.publish(REPO, REVISION, {FILE: weights.read_bytes()})
    ada.scratch.write("models/dense.yaml", "work in progress")
    ada.scratch.write("recipes/staged.yaml", "more of it")
    ada.checkout.git("add", "recipes")
    before = ada.checkout.git("status", "--short", "--branch")

    said = ada.submits(url, stdin="y\n").output
    files, recipe = ada.proposed()
    assert sorted(name.split("/")[0] for name in files) == ["measurements", "recipes"]
    assert all(text.partition("\n")[2] in said for text in files.values()) and "Test <test@example.org>" in said
    [main], [run] = recipe.weights, recipe.measurements
    assert (main.repo, main.file, main.revision) == (REPO, FILE, REVISION)
    assert (recipe.hardware.id, recipe.launch.env, run.state) == ("card", {"OMP_NUM_THREADS": "1"}, "current")
    assert {"weights-pinned", "runtime-pinned"} <= {check.id for check in recipe.checks if check.passed}
    assert not any(secret in said for secret in (TOKEN, KEY, "private"))
    assert f"pr create --base main --head {ada.branches[0]}" in (ada.scratch.folder / "gh.log").read_text()
    assert "https://example.org/pull/1" in said and ada.kept == []
    assert ada.checkout.git("status", "--short", "--branch") == before


def test_a_recipes_launch_gains_a_measurement_though_the_hub_has_moved_on(ada, url, weights):
    for revision in (REVISION, "f" * 40):
        ada.hub.publish(REPO, revision, {FILE: weights.read_bytes()})
    ada.publishes("recipes/x.yaml", RECIPE)
    ada.submits(url, "--yes", "--to", ada.remote)
    files, recipe = ada.proposed()
    assert (len(files), recipe.id, recipe.measurements[0].state) == (1, "x", "current")


def test_a_new_model_comes_with_its_record_from_the_hub(ada, url, weights):
    ada.hub.publish("maker/Novel-8B", REVISION, {"config.json": b'{"max_position_embeddings": 8192}'})
    ada.submits(url, "--yes", "--model", "maker/Novel-8B")
    assert "max_context: 8192" in ada.proposed()[0]["models/novel-8b.yaml"]


def test_other_weights_of_the_same_name_are_another_recipe(ada, url, weights):
    ada.hub.publish(REPO, REVISION, {FILE: weights.read_bytes()[::-1]})
    ada.publishes("recipes/x.yaml", RECIPE)
    assert "the command of x, but not for certain its weights" in ada.submits(url, "--yes").stderr
    _, recipe = ada.proposed()
    assert recipe.id != "x" and (recipe.weights[0].repo, recipe.weights[0].revision) == (None, None)


def test_a_device_that_is_not_listed_is_drafted(ada, url):
    ada.has("nvidia-smi", "echo 'NVIDIA GeForce RTX 9090, 40950'")
    ada.submits(url, "--yes")
    files, recipe = ada.proposed()
    assert recipe.hardware.id == "rtx-9090-40gb" and "memory_gb: 40" in files["hardware/rtx-9090-40gb.yaml"]
    assert "bandwidth_gb_s" not in files["hardware/rtx-9090-40gb.yaml"]


def test_cards_of_two_kinds_and_the_systems_memory_are_recorded(ada, url):
    ada.has("nvidia-smi", "echo 'Test Card, 24576'; echo 'NVIDIA GeForce RTX 9090, 40950'")
    ada.submits(url, "--yes")
    rig = ada.proposed()[1].hardware
    assert rig.counts == {"card": 1, "rtx-9090-40gb": 1} and rig.ram_gb


@pytest.mark.parametrize("handed_over", [(), ("-",)])
def test_the_speed_of_a_build_that_finds_no_gpu_is_the_processors(ada, url, devices, handed_over):
    devices.write_text("Available devices:\n  BLAS: OpenBLAS (0 MiB, 0 MiB free)\n")
    ada.environment["OPENAI_API_KEY"] = KEY
    said = ada.submits(url, *handed_over, "--yes", stdin=f"llama-server -m {FILE} -c 2048").stderr
    assert "This server uses no GPU" in said and ada.proposed()[1].hardware.id.startswith("cpu-")


def test_a_gpu_that_is_named_though_it_was_not_used_is_told_of_in_the_record(ada, url, devices):
    devices.write_text("Available devices:\n")
    assert "only because you said so" in ada.submits(url, "--yes", "--hardware", "card").stderr
    _, recipe = ada.proposed()
    assert recipe.hardware.id == "card" and "The server used no GPU" in recipe.measurements[0].notes


def test_a_card_that_is_too_full_to_tell_its_memory_is_still_a_card(ada, url, devices):
    devices.write_text("Available devices:\n  CUDA0: Test Card (0 MiB, 0 MiB free)\n")
    assert "no GPU" not in ada.submits(url, "--yes").stderr and ada.proposed()[1].hardware.id == "card"


def test_a_machine_that_fits_two_records_is_not_guessed(ada, url):
    ada.publishes("hardware/twin.yaml", ada.scratch.read("hardware/card.yaml").replace("960", "500"))
    said = ada.submits(url, "--yes", expect=1).stderr
    assert "(card)" in said and "(twin)" in said and "--hardware" in said
    assert not any(ada.home.glob("**/submissions/*"))


@pytest.mark.parametrize(("flags", "answer", "code"), [(["--dry-run", "--yes"], "", 0), ([], "n\n", 1), ([], "", 1)])
def test_without_a_yes_it_is_kept_and_the_printed_commands_send_it(ada, url, flags, answer, code):
    said = ada.submits(url, *flags, stdin=answer, expect=code).stdout
    assert ada.branches == [] and not (ada.scratch.folder / "gh.log").exists() and str(ada.kept[0]) in said
    commands = [line for line in said.partition("by hand")[2].splitlines() if line.startswith("  ")]
    environment = {name: value for name, value in ada.environment.items() if value}
    subprocess.run(["sh", "-ec", "\n".join(commands)], env=environment, check=True)
    assert ada.proposed()[1].measurements[0].state == "current"


def test_without_gh_it_says_what_to_do(ada, url):
    (ada.programs / "gh").unlink()
    said = ada.submits(url, "--yes").stdout
    assert f"The branch {ada.branches[0]} is now in {ada.remote}. Open a pull request" in said


def refuse_pushes(ada):
    (ada.remote / "hooks").mkdir(exist_ok=True)
    (hook := ada.remote / "hooks/pre-receive").write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)


def test_one_who_may_not_push_gets_a_fork(ada, url):
    ada.checkout.git("clone", "--bare", ada.remote, fork := ada.scratch.folder / "fork.git")
    refuse_pushes(ada)
    ada.has("gh", f'[ "$2" = fork ] && git remote add fork "{fork}"; echo https://example.org/pull/1')
    assert "pull/1" in ada.submits(url, "--yes").stdout and ada.branches == []
    ada.remote = fork
    assert ada.proposed()[1].measurements


def test_a_fork_that_is_behind_takes_a_second_contribution(ada, url):
    ada.checkout.git("clone", "--bare", ada.remote, fork := ada.scratch.folder / "fork.git")
    for name in ("x", "y"):
        ada.publishes(f"recipes/{name}.yaml", BARE)
    refuse_pushes(ada)
    ada.has("gh", f'[ "$2" = fork ] && git remote add fork "{fork}"; echo https://example.org/pull/2')
    assert "pull/2" in ada.submits(url, "--yes", "--to", ada.remote.as_uri()).stdout
    assert "Add dense" in ada.checkout.git("-C", fork, "log", "--branches", "--format=%s")


def test_a_fork_that_refuses_is_synced_and_tried_again(ada, url):
    refuse_pushes(ada)
    fork = ada.scratch.folder / "fork.git"
    steps = f'fork) git remote add fork "{fork}";; sync) git clone --quiet --bare "{ada.remote}" "$3";;'
    ada.has("gh", f"case $2 in {steps} esac; echo https://example.org/pull/1")
    ada.submits(url, "--yes")
    ada.remote = fork
    assert ada.proposed()[1].measurements


def test_the_speed_is_set_beside_our_estimate_and_the_fastest_recipe_of_the_chip(ada, url):
    ada.scratch.write("hardware/other.yaml", "name: Other\nvendor: nvidia\nkind: discrete\nmemory_gb: 24\n")
    ada.scratch.write("hardware/card.yaml", ada.scratch.read("hardware/card.yaml").replace("960", "960000"))
    fast = RECIPE.replace("2048", "4096, -fa, 'on'").replace("Q4_K_M", "Q4_0")
    for id, text, speed in (("slow", RECIPE, 20), ("fast", fast, 80), ("far", fast.replace("card", "other"), 90)):
        ada.scratch.write(f"recipes/{id}.yaml", text)
        ada.scratch.measure(id, speed=speed)
    ada.checkout.commit().git("push", "origin", "main")
    said = ada.submits(url, "--yes").stderr
    speed = ada.proposed()[1].measurements[0].points[0].decode_tps
    assert f"You measured {speed:,.1f} tok/s for one request. That is " in said and " our estimate of " in said
    assert "on this chip is fast, with 80.0 tok/s" in said and f"Yours is {speed / 80:.0%} of that." in said
    assert "  Its weights are Q4_0, and yours are Q4_K_M.\n" in said
    assert "  Only it has: --ctx-size 4096 --flash-attn on\n  Only you have: --ctx-size 2048\n" in said


def test_a_new_model_is_named_as_its_weights_are_on_the_hub(ada, weights, tmp_path):
    ada.hub.publish("maker/Novel-8B-Instruct-GGUF", REVISION, {"novel-8b-instruct-q4_k_m.gguf": weights.read_bytes()})
    with llama_server(Path(shutil.copy(weights, tmp_path / "novel-8b.gguf")), "-c", "2048") as url:
        assert "the first speed for this model on this chip" in ada.submits(url, "--yes", "--hardware", "card").stderr
    files, recipe = ada.proposed()
    assert recipe.model == "novel-8b-instruct" and "models/novel-8b-instruct.yaml" in files


def test_a_failure_to_send_keeps_the_measurement(ada, url):
    refuse_pushes(ada)
    ada.has("gh", "echo 'Please run: gh auth login' >&2; exit 4")
    done = ada.submits(url, "--yes", expect=1)
    assert "gh auth login" in done.stderr and str(ada.kept[0]) in done.stdout
    assert "git push" in done.stdout and "git commit" not in done.stdout


@pytest.mark.parametrize(("file", "state"), [(FILE, "current"), ("Dense-8B-Q8_0.gguf", "unbound")])
def test_a_command_that_is_handed_over_is_bound_only_if_the_server_agrees(ada, url, file, state):
    ada.environment["OPENAI_API_KEY"] = KEY
    ada.submits(url, "-", "--yes", stdin=f"llama-server -m {file} -c 2048")
    assert ada.proposed()[1].measurements[0].state == state


def test_with_no_server_it_says_how_to_give_the_command(ada):
    assert "submit FILE --url URL" in ada.submits(f"http://127.0.0.1:{free_port()}", expect=1).stderr
