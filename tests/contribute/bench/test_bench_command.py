"""The whole command, against the paced server."""

import os
import signal
import subprocess
import threading
from itertools import count

import pytest

from paced_server import (
    FALL_SILENT,
    HANG_UP,
    PacedServer,
    Plain,
    capable,
    delta,
    prompt_of,
    refuse,
    saying,
    scripted_client,
    stream,
    tokens_in,
    writing,
)
from scratch import PINNED, PROGRAM, TOKEN

TOKENS = 21
STALL = [(200, ": ping")]


@pytest.fixture
def server(scratch, monkeypatch):
    scratch.write("recipes/x.yaml", PINNED)
    monkeypatch.setattr("registry_site.contribute.bench.server.Server", scripted_client)
    monkeypatch.delenv("OPENAI_API_KEY", raising=False)
    with PacedServer() as server:
        yield server


@pytest.fixture
def bench(scratch, server):
    def run(*args, url=server.url, **options):
        return scratch.cli("bench", "x", "--url", url, "--output-tokens", TOKENS, *args, **options)

    return run


def in_cells(script):
    """Leaves the checks to a capable model. `script` is also given the number of the request, from 0."""
    numbers = count()
    return lambda request: script(request, next(numbers)) if request["max_tokens"] == TOKENS else capable(request)


def measured(scratch):
    (measurement,) = scratch.recipe().measurements
    return measurement


def test_a_run_validates_the_recipe(scratch, bench):
    done = bench("--author", "Ada")
    recipe, run = scratch.recipe(), measured(scratch)
    assert (recipe.status, recipe.headline.decode_tps, recipe.headline.kind) == ("validated", 50, "everyday")
    assert (run.state, run.author, run.repeats, run.statistic) == ("current", "Ada", 3, "median")
    assert run.checks.model_dump() == {"chat": True, "reasoning": None, "tools": None, "recall": True}
    assert [(point.concurrency, point.decode_tps_total, point.failed) for point in run.points] == [
        (1, 50, 0),
        (4, 200, 0),
    ] * 2
    assert run.points[0].context < 100 and 3800 < run.points[2].context <= 4096
    assert f"Wrote measurements/x/{run.name}.yaml" in done.stdout and "x is validated" in done.stdout
    assert " 50.0 " in done.stdout and " left" in done.stderr and "warning" not in done.stderr


def test_the_warm_up_is_discarded_and_no_prompt_starts_like_another(scratch, server, bench):
    server.script = in_cells(lambda request, number: writing(request, gap=(1, 0.1, 0.025, 0.05)[number]))
    bench("--context", 0, "--concurrency", 1)
    (point,) = measured(scratch).points
    assert (point.decode_tps, point.samples["decode_tps"]) == (20, (10, 40, 20))
    assert len({prompt_of(request)[:12] for request in server.requests}) == len(server.requests)


def test_a_cells_requests_run_at_once(scratch, server, bench):
    all_here = threading.Barrier(16)
    server.script = in_cells(lambda request, _: (all_here.wait(60), writing(request))[1])
    bench("--context", 0, "--concurrency", 16, "--repeats", 1)
    assert measured(scratch).points[0].decode_tps_total == 800


def test_a_second_run_replaces_nothing(scratch, server, bench):
    bench("--context", 0, "--concurrency", 1)
    bench("--context", 0, "--concurrency", 1, "--workload", "code")
    assert sorted(run.workload for run in scratch.recipe().measurements) == ["code", "prose"]
    assert "Python module" in prompt_of(server.requests[-1])


@pytest.mark.parametrize(("script", "passed"), [(capable, True), (lambda request: writing(request, 20), False)])
def test_claims_are_checked_and_the_run_goes_on_either_way(scratch, server, bench, script, passed):
    scratch.write("recipes/x.yaml", PINNED + "capabilities: {reasoning: true, tools: true}\n")
    server.script = script
    bench("--context", "0,6000", "--concurrency", 1, "--repeats", 1)
    assert list(measured(scratch).checks.model_dump().values()) == [passed] * 4
    (recall,) = [prompt for prompt in map(prompt_of, server.requests) if "lucky" in prompt]
    assert tokens_in(recall) > 5500


def test_a_model_that_is_still_thinking_gets_more_room(scratch, server, bench):
    def ponder(request):
        if "France" not in prompt_of(request):
            return capable(request)
        if request["max_tokens"] < 1000:
            return stream(request, [delta(reasoning="Hm.")])
        return saying(request, delta(reasoning="Hm."), delta(content="Paris"))

    server.script = ponder
    bench("--context", 0, "--concurrency", 1)
    assert measured(scratch).checks.chat


def test_another_model_is_unbound_unless_vouched_for(scratch, server, bench):
    server.listing = Plain(200, {"data": [{"id": "other"}]})
    assert "unbound, so it passes no check: the run's model is `other`" in bench("--context", 0).stdout
    assert (measured(scratch).state, scratch.recipe().status) == ("unbound", "candidate")
    bench("--context", 0, "--bind")
    assert scratch.recipe().status == "validated"


@pytest.mark.parametrize("served", ["/home/ann/Llama-3.2-1B.gguf", "Llama-3.2-1B \x1b[2J\u202e" + " a:8000" * 60])
def test_a_server_of_another_model_makes_no_headline(scratch, server, bench, served):
    server.listing = Plain(200, {"data": [{"id": served}]})
    assert "counts for nothing: the server ran something else" in bench("--context", 0, "--concurrency", 1).stderr
    assert measured(scratch).served_model.startswith("Llama-3.2-1B")
    assert scratch.recipe().headline is None


def test_the_model_that_answers_decides_the_binding(scratch, server, bench):
    server.script = lambda request: [(0, {"model": "other"}), *capable(request)]
    bench("--context", 0, "--model", "org/dense-fp8")
    assert measured(scratch).state == "unbound"


@pytest.mark.parametrize(
    ("listed", "args", "asked", "state"),
    [
        (["org/dense", "/Users/a/models/q"], [], "default_model", "current"),
        (["org/dense", "/Users/a/models/other"], [], "default_model", "unbound"),
        (["org/dense", "/Users/a/models/q"], ["--model", "org/dense"], "org/dense", "unbound"),
    ],
)
def test_a_server_that_loads_any_model_is_asked_for_its_own(scratch, server, bench, listed, args, asked, state):
    launch = "launch: {command: [mlx_lm.server], args: [--model, ~/models/q]}\n"
    scratch.write("recipes/x.yaml", "model: dense\nhardware: {id: mac}\nengine: {name: mlx}\n" + launch)
    server.listing = Plain(200, {"data": [{"id": id} for id in listed]})
    bench("--context", 0, "--concurrency", 1, *args)
    assert ({request["model"] for request in server.requests}, measured(scratch).state) == ({asked}, state)


def test_without_usage_points_are_approximate(scratch, server, bench):
    server.script = lambda request: writing(request, counted=False)
    assert "no `usage`" in bench("--context", 0, "--concurrency", 1).stderr
    assert [(point.approximate, point.decode_tps) for point in measured(scratch).points] == [(True, 50)]


def test_short_replies_earn_no_speed(scratch, server, bench):
    server.script = in_cells(lambda request, _: writing(request, 2))
    done = bench("--context", 0)
    assert "too short to time" in done.stderr and "[ ] speed" in done.stdout
    assert scratch.recipe().headline is None


def test_an_implausible_point_is_pointed_out(server, bench):
    server.script = in_cells(lambda request, _: writing(request, gap=0.001))
    assert "counts for nothing: 1000 tok/s" in bench("--context", 0, "--concurrency", 1).stderr


@pytest.mark.parametrize(
    "failure",
    [refuse(429, "Busy"), [(0.001, delta(content="a")), (0.002, HANG_UP)], STALL],
    ids=["429", "cut", "stall"],
)
def test_a_failed_request_is_counted_and_not_timed(scratch, server, bench, failure):
    server.script = in_cells(lambda request, number: failure if number == 2 else writing(request))
    assert "1 of 3 requests failed" in bench("--context", 0, "--concurrency", 1).stderr
    assert [(point.failed, point.samples["decode_tps"]) for point in measured(scratch).points] == [(1, (50, 50))]


def test_an_overflow_loses_only_its_cell(scratch, server, bench):
    overflow = refuse(400, "The maximum context length is 512 tokens")
    server.script = lambda request: overflow if tokens_in(prompt_of(request)) > 512 else capable(request)
    assert "Lower --context" in bench("--concurrency", 1).stderr
    run = measured(scratch)
    assert len(run.points) == 1 and "3 of 3 requests failed: the request does not fit" in run.notes


def test_a_server_that_dies_leaves_the_finished_cells(scratch, server, bench):
    def die(request, number):
        if number < 5:
            return writing(request)
        server.stop_listening()
        return [(0, HANG_UP)]

    server.script = in_cells(die)
    assert "keeps 1 finished cell: the server cannot be reached" in bench("--concurrency", 1).stderr
    run = measured(scratch)
    assert len(run.points) == 1 and "ended early" in run.notes


def test_a_server_that_stays_stalled_is_not_waited_for_again_and_again(scratch, server, bench):
    server.script = in_cells(lambda request, number: STALL if number > 3 else writing(request))
    assert "keeps 1 finished cell: the server stalled" in bench("--concurrency", 1).stderr
    assert sum(request["max_tokens"] == TOKENS for request in server.requests) == 6


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_leaves_the_finished_cells(scratch, server, stop):
    def interrupt(request, number):
        if number < 4:
            return writing(request)
        process.send_signal(stop)
        return [(0, FALL_SILENT)]

    server.script = in_cells(interrupt)
    command = [*PROGRAM, "bench", "x", "--url", server.url, "--concurrency", "1", "--output-tokens", str(TOKENS)]
    process = subprocess.Popen(command, cwd=scratch.root, stderr=subprocess.PIPE, text=True)
    assert "keeps 1 finished cell: it was interrupted" in process.communicate()[1]
    assert (process.returncode, len(measured(scratch).points)) == (0, 1)


def test_a_closed_terminal_leaves_the_finished_cells(scratch, server):
    def hang_up(request, number):
        if number < 4:
            return writing(request)
        os.close(window)
        return [(0, FALL_SILENT)]

    window, terminal = os.openpty()
    server.script = in_cells(hang_up)
    command = [*PROGRAM, "bench", "x", "--url", server.url, "--concurrency", "1", "--output-tokens", str(TOKENS)]
    subprocess.run(command, cwd=scratch.root, preexec_fn=lambda: os.login_tty(terminal), check=True)
    os.close(terminal)
    assert len(measured(scratch).points) == 1


@pytest.mark.parametrize(
    ("part", "response", "said"),
    [
        ("listing", refuse(503, "Loading model"), "still loading"),
        ("listing", refuse(401, "No key"), "OPENAI_API_KEY"),
        ("listing", Plain(200, "<html>"), "no OpenAI-compatible API"),
        ("listing", Plain(200, {"data": []}), "--model"),
        ("script", refuse(401, "No key"), "OPENAI_API_KEY"),
        ("script", refuse(429, "Busy"), "too many requests"),
        ("script", [(1, {"error": "Out of memory"})], "in mid-stream: `Out of memory`"),
        ("script", STALL, "raise --timeout"),
    ],
)
def test_a_server_that_never_answers_leaves_no_record(scratch, server, bench, part, response, said):
    setattr(server, part, response if part == "listing" else lambda request: response)
    assert said in bench(expect=1).stderr.splitlines()[-1]
    assert not (scratch.root / "measurements").exists()


def test_a_wrong_path(server, bench):
    assert "no OpenAI-compatible API answers at that path" in bench(url=f"{server.url}/api", expect=1).stderr


def test_key_and_address_are_written_nowhere(scratch, server, bench):
    echo = refuse(500, f"opensesame failed at {server.url}")
    server.script = in_cells(lambda request, number: echo if number == 1 else writing(request))
    done = bench("--context", 0, url=f"{server.url}/v1", env={"OPENAI_API_KEY": "opensesame\r\n"})
    written = done.output + scratch.read(f"measurements/x/{measured(scratch).name}.yaml")
    assert not any(server.keys), "it asked for none"
    assert "opensesame" not in written and "127.0.0.1" not in written


@pytest.mark.parametrize(
    ("args", "status"),
    [
        (["--context", "4,096"], 2),
        (["--context", "4k"], 2),
        (["--concurrency", "0"], 2),
        (["--concurrency", ","], 2),
        (["--author", "a\x1bb"], 1),
        (["--author", TOKEN], 1),
        (["--author", "a" * 301], 1),
    ],
)
def test_bad_options_are_refused_before_any_request(server, bench, args, status):
    assert args[0] in bench(*args, expect=status).stderr
    assert server.keys == []


def test_a_record_that_cannot_be_written_is_printed(scratch, bench):
    scratch.write("measurements/x", "a file in the folder's place")
    assert "decode_tps: 50\n" in bench("--context", 0, expect=1).stdout
