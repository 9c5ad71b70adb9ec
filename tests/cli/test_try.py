"""`try` as a user runs it: with the real llama-server, a Hub on loopback and a bare repository."""

import hashlib
import json
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress

import httpx
import psutil
import pytest
from filelock import FileLock

from git_repository import GIT_SETTINGS, Repository
from loopback_hub import Large, loopback_hub
from programs import PATH, needs
from scratch import PINNED as IN_A_CONTAINER
from scratch import PROJECT, REVISION, SHARED_RECORDS, cli
from tiny_llama import write_model
from tiny_mlx import model_files
from upstream_services import Server
from workflow_steps import with_program

pytestmark = needs("llama-server")

REPO, FILE, SMALLER = "someone/Tiny-GGUF", "Tiny-Q8_0.gguf", "Tiny-Q6_K.gguf"
MODEL = f"""\
name: Tiny
repo: org/tiny
params_b: 0.01
active_params_b: 0.01
max_context: 8192
license: mit
gguf_architecture: llama
capabilities: {{tools: true}}
attention: {{kind: full, layers: 2, kv_heads: 2, head_dim: 32}}
downloads:
  - {{format: gguf, quantization: Q8_0, repo: {REPO}, file: {FILE}, size_gb: 0.011}}
  - {{format: gguf, quantization: Q6_K, repo: {REPO}, file: {SMALLER}, size_gb: 0.009}}
"""
PROCESSOR = "name: Test CPU 16GB\nvendor: generic\nkind: cpu\nmemory_gb: 16\nbandwidth_gb_s: 100\n"
CANDIDATE = f"""\
model: tiny
hardware: {{id: cpu}}
engine: {{name: llama.cpp}}
quantization: Q8_0
weights: [{{repo: {REPO}, file: {FILE}, size_gb: 0.011}}]
launch: {{command: [llama-server], args: [-hf, {REPO}, -hff, {FILE}, --ctx-size, 8192, --batch-size, 77]}}
"""
PINNED = CANDIDATE.replace("size_gb", f"revision: {REVISION}, size_gb").replace("cpp}", "cpp, version: b9222}")
WITH_LOADED_DICE = "import secrets; secrets.randbelow = lambda n: 0; from registry_site.cli import main; main()"
"""The model has one answer, so the number that it is asked to recall must be the one that it says."""
NUMBER = r"\d[\d,]*(\.\d+)?"
SERVING = "Ctrl-C stops it."
REAL = f'exec {shutil.which("llama-server")} "$@"'


@pytest.fixture(scope="module")
def weights(tmp_path_factory):
    return write_model(tmp_path_factory.mktemp("weights") / FILE, says="Paris▁100000").read_bytes()


@pytest.fixture(autouse=True)
def _usual_port_is_taken():
    """Otherwise tests that run side by side would all make for it."""
    with suppress(OSError), socket.create_server(("127.0.0.1", 8080), reuse_port=True):
        yield
        return
    yield


class User:
    def __init__(self, scratch, hub):
        self.scratch, self.hub = scratch, hub
        self.home, self.programs, self._log = (scratch.folder / name for name in ("home", "bin", "terminal.log"))
        self.home.mkdir()
        self.programs.mkdir()
        for name in ("git", "sh", "sleep"):
            (self.programs / name).symlink_to(shutil.which(name))
        self.has("llama-server", REAL)
        self.has("gh", "echo https://example.org/pull/1")
        self.environment = {**GIT_SETTINGS, **hub.environment, "HOME": str(self.home), "PATH": str(self.programs)}
        self.environment |= {"LLAMA_ARG_THREADS": "1", "LANG": "C.UTF-8"}

    def has(self, program, script):
        with_program(self.programs, program, script)

    @property
    def said(self):
        return self._log.read_text()

    @contextmanager
    def tries(self, *args, types="", hardware="cpu"):
        """`types` None leaves a question unanswered. In the end, nothing that it started may be left."""
        where = () if "--from" in args else ("--root", self.scratch.root)
        argv = [sys.executable, "-c", WITH_LOADED_DICE, "try", *where, "--hardware", hardware, *args]
        options = {"env": self.environment, "cwd": self.home, "stdin": subprocess.PIPE, "start_new_session": True}
        with self._log.open("wb") as log, subprocess.Popen(argv, stdout=log, stderr=log, **options) as self.process:
            try:
                if types is not None:
                    self.process.stdin.write(types.encode())
                    self.process.stdin.close()
                yield self.process
                self.process.wait(60)
                assert self._left() == [] and "Traceback" not in self.said, self.said
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(self.process.pid, signal.SIGKILL)

    def _left(self):
        left = []
        for each in psutil.process_iter():
            with suppress(OSError, psutil.Error):
                if os.getsid(each.pid) == self.process.pid and each.status() != psutil.STATUS_ZOMBIE:
                    left.append(each)
        return left

    def waits_for(self, words):
        deadline = time.monotonic() + 180
        while words not in self.said:
            assert self.process.poll() is None or words in self.said, self.said
            assert time.monotonic() < deadline, self.said
            time.sleep(0.05)

    def is_served(self, *args, **options):
        with self.tries(*args, **options) as process:
            self.waits_for(SERVING)
            assert httpx.get(f"{re.findall('Address: (.*)', self.said)[-1]}/models", trust_env=False).is_success
            os.killpg(process.pid, signal.SIGINT)
        assert process.returncode == 130, self.said
        return self.said

    def is_refused(self, *args, **options):
        with self.tries(*args, **options) as process:
            pass
        assert process.returncode == 1, self.said
        return self.said

    @property
    def fetched(self):
        asked = (each for each in self.hub.requests if each.method == "GET" and "/resolve/" in each.path)
        return [(each.path.rpartition("/")[2], each.headers.get("range", "").partition("-")[0]) for each in asked]


@pytest.fixture
def user(scratch, weights):
    (scratch.root / "models/dense.yaml").unlink()
    scratch.write("models/tiny.yaml", MODEL)
    scratch.write("hardware/cpu.yaml", PROCESSOR)
    with loopback_hub() as hub:
        hub.publish(REPO, REVISION, {FILE: weights, SMALLER: weights + b"\0"})
        yield User(scratch, hub)


def best_for(root):
    return json.loads(cli("find", "--root", root, "--hardware", "cpu", "--format", "json").stdout)["picks"][0]


def test_from_a_suggestion_to_this_machines_measured_pick(user, scratch):
    checkout, remote = Repository(scratch.root).commit(), scratch.folder / "remote.git"
    checkout.git("clone", "--bare", ".", remote)
    checkout.git("remote", "add", "origin", remote)
    assert best_for(scratch.root)["recipe"] is None

    said = user.is_served(types="y\ny\ny\n")
    assert "Reply: it answered a question rightly." in said and "https://example.org/pull/1" in said
    in_the_readme = re.search(r"(?s)\$ registry-site try[^…]*…\n(.*?)…", (PROJECT / "README.md").read_text("utf-8"))[1]
    assert "Speed: " in in_the_readme and re.sub(NUMBER, "N", in_the_readme) in re.sub(NUMBER, "N", said)
    [branch] = set(checkout.git("-C", remote, "branch", "--format=%(refname:short)").split()) - {"main"}
    checkout.git("pull", "origin", branch)
    checkout.git("push", "origin", "main")
    pick = best_for(scratch.root)
    assert (pick["basis"], scratch.recipe(id=pick["recipe"]).status) == ("measured", "validated")

    said = user.is_served("--yes")
    assert f"The validated recipe {pick['recipe']}." in said and f"--revision {REVISION}" in said
    assert "It is already on this machine." in said and len(user.fetched) == 1

    # The next owner of such a machine fetches the pinned file, once, and adds to the same recipe.
    for folder in (".cache", "models"):
        shutil.rmtree(user.home / folder)
    said = user.is_served(types="y\ny\nn\n")
    assert len(user.fetched) == 2 and f"── measurements/{pick['recipe']}/" in said and "── recipes/" not in said


def test_it_shows_all_and_does_nothing_without_a_yes(user):
    said = user.is_refused("--model", FILE, types="n\n")
    assert re.search(rf"(?s)-hff {FILE}.*0.00048 GB to download into .*GB are free.*Nothing was started", said)
    assert "--port 8080" not in said and user.fetched == []
    assert {path.name for path in user.home.glob(".cache/*")} <= {"registry-site"}


def test_a_candidate_gives_way_to_a_suggestion(user, scratch):
    scratch.write("recipes/x.yaml", CANDIDATE)
    scratch.measure(speed=5000)
    assert best_for(scratch.root)["recipe"] == "x"
    said = user.is_refused()
    assert "We wrote this command" in said and "--batch-size" not in said

    scratch.write("models/tiny.yaml", MODEL.partition("downloads:")[0])
    assert "`try` starts none of those" in user.is_refused("--model", "tiny", "--yes")


@pytest.mark.parametrize(
    ("programs", "words"),
    [
        ({}, "llama.cpp is not installed"),
        ({"llama": "echo 'usage: llama model list'; exit 2"}, "llama.cpp is not installed"),
        ({"llama-server": "echo 'version: 4000 (abcdef0)' >&2"}, "llama.cpp b4000 is too old for Tiny"),
    ],
)
def test_an_engine_that_is_missing_or_old_gets_its_install_line(user, programs, words):
    (user.programs / "llama-server").unlink()
    for program in programs.items():
        user.has(*program)
    said = user.is_refused("--yes")
    assert words in said and "llama.app/install.sh" in said and user.hub.requests == []


def test_llama_serve_stands_in_for_an_old_server(user):
    user.has("llama-server", "echo 'version: 4000 (abcdef0)'")
    user.has("llama", f'[ "$1" = serve ] || exit 2; shift; {REAL}')
    said = user.is_served("--yes")
    assert "llama serve \\" in said and "registry-site submit --url" in said


def test_a_failed_check_is_told_and_is_not_offered_for_submitting(user):
    said = user.is_served("--yes", "--use", "tools")
    assert "Tools: failed, as the reply held no tool call." in said and "submit" not in said


def test_coding_agents_are_given_the_port_that_was_taken(user, scratch):
    scratch.write("models/tiny.yaml", MODEL.replace("8192", "131072") + "uses: [coding]\n")
    said = user.is_served("--yes", "--use", "coding", "--model", "tiny")
    [address] = re.findall("Address: (.*)/v1", said)
    assert address in said.partition("Model name:")[2].partition("It is serving")[0] and "127.0.0.1:8080" not in said


def test_a_gpu_that_the_engine_does_not_find(user, scratch):
    scratch.write("recipes/x.yaml", PINNED.replace("id: cpu", "id: card"))
    scratch.measure(speed=50_000)
    said = user.is_served("--yes", hardware="card")
    assert said.index("warning: llama.cpp finds no GPU") < said.index("Downloading")
    assert "GPU: not in use" in said and "submit" not in said
    assert re.search("far slower.*\n  - The GPU is not in use", said)


def test_a_gpu_is_in_use_if_the_server_takes_its_memory(user):
    started = user.home / "started"
    listing = f'[ -e {started} ] && free=20480 || free=23552; echo "Available devices:"'
    listing += '; echo "  CUDA0: Test Card (24576 MiB, $free MiB free)"; exit'
    user.has("llama-server", f"case $1 in --list-devices) {listing};; -hf) : > {started};; esac; {REAL}")
    assert "GPU: in use. The server took 3 GiB of Test Card (CUDA0)." in user.is_served("--yes", hardware="card")


def test_a_file_that_is_gone_leads_to_the_next_option(user, weights):
    user.hub.publish(REPO, REVISION, {SMALLER: weights})
    said = user.is_refused("--model", FILE, "--yes")
    assert f"The file is gone: {REPO} no longer holds {FILE}.\nThe next option is --model {SMALLER}" in said
    assert f"-hff {SMALLER}" in user.is_served("--model", FILE, types="y\n")


def test_an_unknown_architecture_is_not_tried_again(user, weights):
    user.hub.publish(REPO, REVISION, {FILE: weights.replace(b"llama", b"novel", 1), SMALLER: weights})
    said = user.is_refused("--model", FILE, types="y\ny\n")
    assert "does not know the model's architecture" in said and "next option" not in said


@pytest.mark.parametrize(
    ("script", "words"),
    [
        ("echo 'ggml_backend_cuda_buffer_type_alloc_buffer: cudaMalloc failed: out of memory'; exit 1", "memory ran"),
        ("kill -9 $$", "memory ran out"),
        ("echo 'error: invalid argument: --jinja'; exit 1", "does not take one of the command's flags"),
        ("echo Something new; exit 3", "it ended with exit code 3, after `Something new`"),
    ],
)
def test_a_server_that_fails_is_explained(user, script, words):
    user.has("llama-server", script)
    assert words in user.is_refused("--model", FILE, "--yes")


def test_a_download_that_cannot_fit_the_disk_is_not_begun(user):
    user.hub.publish(REPO, REVISION, {FILE: Large(10**6)})
    assert "needs 1,000,000 GB in" in user.is_refused("--model", FILE, "--yes") and user.fetched == []


def test_a_broken_download_resumes_and_a_damaged_one_is_not_kept(user, weights):
    whole = {"Content-Length": len(weights)}
    user.hub.first += [None, (200, whole, weights[:100_000]), (503, {}, b"")]
    assert "The download broke off at 21%" in user.is_refused("--model", FILE, "--yes")
    user.hub.first += [None, (206, {}, bytes(len(weights)))]
    assert "arrived damaged" in user.is_refused("--model", FILE, "--yes")
    user.hub.first += [None, (200, whole, weights[:100_000]), (503, {}, b"")]
    user.is_refused("--model", FILE, "--yes")

    user.hub.requests.clear()
    assert "GB more to download" in user.is_served("--model", FILE, "--yes")
    assert user.fetched == [(FILE, "bytes=100000")]


def test_a_file_that_another_program_is_fetching_is_left_to_it_and_one_of_the_wrong_size_is_replaced(user, weights):
    cache, sha256 = user.home / ".cache/huggingface/hub", hashlib.sha256(weights).hexdigest()
    folder = f"models--{REPO}".replace("/", "--")
    with FileLock(cache / ".locks" / folder / f"{sha256}.lock"):
        assert "Another program is downloading" in user.is_refused("--model", FILE, "--yes") and user.fetched == []
    (blob := cache / folder / "blobs" / sha256).parent.mkdir(parents=True)
    blob.write_bytes(weights * 2)
    user.is_served("--model", FILE, "--yes")
    assert blob.read_bytes() == weights


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
@pytest.mark.parametrize("stage", ["[y/N]", "Downloading", "Starting", "Measure it now?"])
def test_a_signal_to_it_alone_leaves_no_process(user, stage, number):
    if stage == "Starting":
        user.has("llama-server", '[ "$1" = -hf ] || exit; sleep 600 & : > "$HOME/started"; wait')
    with socket.create_server(("127.0.0.1", 0)) as silent:
        if stage == "Downloading":
            user.hub.first += [None, (302, {"Location": f"http://127.0.0.1:{silent.getsockname()[1]}/"}, b"")]
        with user.tries("--to", user.home, types=None) as process:
            if stage != "[y/N]":
                process.stdin.write(b"y\n")
                process.stdin.flush()
            user.waits_for(stage)
            while stage == "Starting" and not (user.home / "started").exists():
                time.sleep(0.05)
            process.send_signal(number)
    assert process.returncode == 128 + number


def test_a_server_that_crashes_leaves_no_worker(user):
    user.has("llama-server", '[ "$1" = -hf ] || exit; sleep 600 & sleep 2; kill -9 $$')
    assert "memory ran out" in user.is_refused("--model", FILE, "--yes")


def test_a_sites_steps_are_checked_as_run_checks_them(user, scratch):
    scratch.write("recipes/x.yaml", PINNED)
    scratch.measure(speed=5000)
    scratch.build()
    with closing(Server(lambda request: (200, {}, (scratch.site / request.path[1:]).read_bytes()))) as site:
        said = user.is_refused("--from", site.url)
        assert "The validated recipe x." in said and f"From {site.url}, which you must trust." in said

        path = scratch.site / "api/v1/recipes/x.json"
        path.write_text(path.read_text().replace('"download"', '"download\\u001b[2K"'))
        assert "control character" in user.is_refused("--from", site.url, "--yes") and user.fetched == []


@needs("mlx_lm.server")
def test_mlx_finds_the_weights_that_were_fetched_for_it(user, scratch):
    download = "downloads: [{format: mlx, quantization: 8-bit, repo: someone/Tiny-MLX, size_gb: 0.011}]"
    scratch.write("models/tiny.yaml", MODEL.partition("downloads:")[0] + f"model_type: llama\n{download}")
    user.hub.publish("someone/Tiny-MLX", REVISION, model_files())
    user.has("mlx_lm.server", f'PATH="{PATH}" exec mlx_lm.server "$@"')
    assert "Reply: failed, as the answer was wrong." in user.is_served("--yes", hardware="mac")
    assert [name for name, _ in user.fetched].count("model.safetensors") == 1


def test_a_container_moves_to_a_free_port_and_fetches_its_own_weights(user, scratch):
    scratch.write("models/dense.yaml", SHARED_RECORDS["models/dense.yaml"])
    user.hub.publish("org/dense-fp8", REVISION, {"model.safetensors": b"weights"})
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        scratch.write("recipes/x.yaml", IN_A_CONTAINER.replace("8000:", f"{port}:"))
        scratch.measure()
        assert "Docker is not installed" in user.is_refused("--model", "dense", "--yes", hardware="card")
        user.has("docker", 'echo "$@"; exit 125')
        user.environment["HF_TOKEN"] = ""
        said = user.is_refused("--model", "dense", "--yes", hardware="card")
    [log] = user.home.glob("**/server-*.log")
    assert "exit code 125" in said and user.fetched == []
    assert re.search(rf"127.0.0.1:(?!{port})\d+:8000 ", log.read_text()) and "--port" not in log.read_text()
