import json
import subprocess
from typing import get_args

import pytest

import sample_logs as logs
from registry_site.cli.add_measurement import add_measurement
from registry_site.records.measurement import Workload
from scratch import PINNED, PROGRAM, TOKEN, cli


@pytest.fixture
def add(scratch):
    scratch.write("recipes/x.yaml", PINNED)

    def run(log, *args, origin=("--author", "me"), expect=0):
        text = log if isinstance(log, str) else json.dumps(log)
        return scratch.cli("add", "measurement", "-", "--recipe", "x", *origin, *args, stdin=text, expect=expect)

    return run


def test_a_dry_run_needs_no_registry_and_prints_json_alone(tmp_path):
    path = tmp_path / "bench.log"
    path.write_text(logs.LLAMA_BENCH[:-12], encoding="utf-16")
    done = cli("add", "measurement", path, "--dry-run", "--root", tmp_path / "absent")
    [run] = json.loads(done.stdout)["runs"]
    assert (run["tool"], run["label"]) == ("llama-bench", "dense 8B Q8, line 3")
    assert [(point["prefill_tps"], point["decode_tps"]) for point in run["points"]] == [(900.5, None)]
    assert "Line 4" in done.stderr


def test_a_run_against_the_recipes_model_can_validate_it(scratch, add):
    done = add(logs.VLLM | {"max_concurrency": 1, "num_prompts": 8}, "--workload", "Prose")
    recipe = scratch.recipe()
    [measurement] = recipe.measurements
    assert (measurement.name, measurement.state) == ("2026-03-04-vllm-bench-serve", "current")
    assert (measurement.author, measurement.workload, recipe.headline.decode_tps) == ("me", "prose", 50)
    assert "x is validated" in done.stdout


@pytest.mark.parametrize(
    ("log", "reason"),
    [
        (logs.VLLM | {"model_id": "org/other"}, "`org/other`"),
        (logs.SGLANG_CONSOLE, "does not name its model"),
        (logs.LLAMA_BENCH_ROW | {"model_filename": "org/dense-fp8"}, "did not run against the recipe's server"),
        (logs.PAYLOAD | {"engineFlags": {"commandSnippet": "llama-bench -m x"}}, "did not run against"),
    ],
)
def test_any_other_run_is_unbound_unless_vouched_for(scratch, add, log, reason):
    said = add(log).stdout
    assert reason in said
    assert "--bind" in said
    add(log, "--bind")
    assert sorted(measurement.state for measurement in scratch.recipe().measurements) == ["current", "unbound"]


@pytest.mark.parametrize(
    ("served", "doubt"),
    [
        ("meta-llama/Llama-3.2-1B-Instruct", "`Llama-3.2-1B-Instruct` is not named like"),
        ("/home/ann/models/dense-70b", "`dense-70b` is not named like"),
        ("org/dense-Q4_K_M.gguf", "the weights are Q4_K_M, and not `FP8`"),
        ("default", None),
        ("someone/dense-FP8-dynamic", None),
    ],
)
def test_a_run_of_other_weights_makes_no_headline_unless_vouched_for(scratch, add, served, doubt):
    log = logs.VLLM | {"max_concurrency": 1, "num_prompts": 8, "model_id": served, "tokenizer_id": served}
    said = add(log).stderr
    recipe = scratch.recipe()
    [measurement] = recipe.measurements
    assert (measurement.state, measurement.served_model) == ("unbound", served.removeprefix("/home/ann/models/"))
    assert (recipe.headline is None) == ("counts for nothing" in said) == bool(doubt)
    assert not doubt or doubt in measurement.points[0].suspect
    add(log, "--bind")
    assert scratch.recipe().headline.decode_tps == 50


TABLE = "| model | params | test | t/s |\n|---|---|---|---|\n| llama ?B | {} | tg128 | 9.1 ± 0.1 |\n"


@pytest.mark.parametrize(
    ("log", "counted"),
    [
        (TABLE.format("70.55 B"), "70.5"),
        (TABLE.format("596.05 M"), "0.6"),
        (logs.LLAMA_BENCH_ROW | {"model_n_params": 27 * 10**9}, "27"),
    ],
)
def test_a_run_that_counted_another_models_parameters_is_refused(scratch, add, log, counted):
    assert f"a model with {counted} billion parameters" in add(log, expect=1).stderr
    assert not (scratch.root / "measurements").exists()
    add(TABLE.format("7.62 B"))
    add(log, "--bind")
    assert len(scratch.recipe().measurements) == 2


def test_several_runs_need_a_choice(scratch, add):
    log = logs.LLAMA_BENCH + logs.MLX
    for choice in ((), ("--run", 3)):
        assert "--run 2  mlx_lm.benchmark: line 5 (1 point)" in add(log, *choice, expect=1).stderr
    assert not (scratch.root / "measurements").exists()
    add(log, "--run", 2)
    assert [(run.tool, run.repeats) for run in scratch.recipe().measurements] == [("mlx_lm.benchmark", 2)]


def test_the_same_measurement_is_not_added_twice(scratch, add):
    add(logs.VLLM)
    assert "already has this measurement" in add(logs.VLLM, expect=1).stderr
    assert len(scratch.recipe().measurements) == 1


@pytest.mark.parametrize(
    ("origin", "cause"),
    [((), "--author"), (("--source", "my blog"), "not an http(s) URL"), (("--author", TOKEN), "secret")],
)
def test_a_bad_origin_writes_nothing(scratch, add, origin, cause):
    said = add(logs.VLLM, origin=origin, expect=1).stderr
    assert cause in said
    assert TOKEN not in said
    assert not (scratch.root / "measurements").exists()


@pytest.mark.parametrize(("declared", "counted_as"), [("graph_mode: full", "draft"), ("speculative: mtp", "mtp")])
def test_speculation_in_a_run_counts_as_on(scratch, add, declared, counted_as):
    scratch.write("recipes/x.yaml", PINNED.replace("graph_mode: full", declared))
    add(logs.VLLM | {"spec_decode_acceptance_rate": 70.0})
    assert scratch.recipe().measurements[0].speculation.method == counted_as


def test_an_impossible_speed_is_pointed_out(add):
    assert "Point 2 counts for nothing" in add(logs.LLAMA_BENCH.replace(" 41.25", "941.25")).stderr


def test_a_missing_file_or_recipe(tmp_path):
    assert "absent.log" in cli("add", "measurement", tmp_path / "absent.log", "--dry-run", expect=1).stderr
    assert "--recipe" in cli("add", "measurement", "-", stdin=logs.MLX, expect=2).stderr


def test_closed_standard_input():
    command = ["bash", "-c", '"$@" <&-', "bash", *PROGRAM, "add", "measurement", "-", "--dry-run"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.startswith("error: Standard input is closed")) == (1, True)


def test_every_workload_can_be_chosen():
    [option] = [option for option in add_measurement.params if option.name == "workload"]
    assert tuple(option.type.choices) == get_args(Workload)
