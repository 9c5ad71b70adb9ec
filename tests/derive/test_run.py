"""Run changes a launch only to fetch the pinned weights and to listen on 127.0.0.1."""

import pytest

from facts import CARD, facts, recipe
from registry_site.catalog.launches import publish_run
from registry_site.derive.pins import weights_gap

REVISIONS = {"MAIN": "a" * 40, "DRAFT": "d" * 40}
MAIN = {"repo": "a/b", "revision": REVISIONS["MAIN"]}
DRAFT = {"role": "draft", "repo": "a/d", "revision": REVISIONS["DRAFT"]}
GGUF = MAIN | {"file": "m.gguf"}
HOST = "--host 127.0.0.1"
OWN, OWN_DRAFT = "~/models/a/b/MAIN", "~/models/a/d/DRAFT"
GET, GET_FILE = (
    "hf download a/b --revision MAIN --local-dir",
    "hf download a/b --include m.gguf --revision MAIN --local-dir",
)
GET_DRAFT = f"hf download a/d --revision DRAFT --local-dir {OWN_DRAFT}"


def run_of(written):
    invocation = facts(written).invocation
    assert weights_gap(written, invocation) is None
    return publish_run(written, invocation, CARD)


def steps(written):
    lines = [" ".join([*map("=".join, step.env.items()), *step.argv]) for step in run_of(written).steps]
    return [line.replace(REVISIONS["MAIN"], "MAIN").replace(REVISIONS["DRAFT"], "DRAFT") for line in lines]


def boxed(*options, source=None, **fields):
    mounts = [{"source": source, "target": "/data"}] if source else []
    return {"image": "i", "options": ["--rm", *options], "mounts": mounts, **fields}


PINS = {
    "a flag": (recipe("vllm", "a/b", weights=[MAIN]), [f"vllm serve a/b --revision MAIN {HOST}"]),
    "a flag in place of a branch": (
        recipe("sglang", "--revision=main --model a/b", weights=[MAIN]),
        [f"sglang serve --revision MAIN --model a/b {HOST}"],
    ),
    "a flag for the draft": (
        recipe("sglang", "a/b --speculative-draft-model a/d", weights=[MAIN, DRAFT]),
        [
            "sglang serve a/b --speculative-draft-model a/d --revision MAIN"
            f" --speculative-draft-model-revision DRAFT {HOST}"
        ],
    ),
    "a key in JSON": (
        recipe("vllm", """a/b -sc '{"model": "a/d"}'""", weights=[MAIN, DRAFT]),
        [f'vllm serve a/b -sc {{"model":"a/d","revision":"DRAFT"}} --revision MAIN {HOST}'],
    ),
    "a dotted flag": (
        recipe("vllm", "a/b -sc.model a/d", weights=[MAIN, DRAFT]),
        [f"vllm serve a/b -sc.model a/d --revision MAIN --speculative-config.revision DRAFT {HOST}"],
    ),
    "a download, named in JSON that holds a reference": (
        recipe("vllm", r"""a/b -sc '{"model":"a\/d","n":${N}}'""", weights=[MAIN, DRAFT]),
        [GET_DRAFT, f'vllm serve a/b -sc {{"model":"${{HOME}}/models/a/d/DRAFT","n":${{N}}}} --revision MAIN {HOST}'],
    ),
    "a download for a draft that has no flag": (
        recipe("vllm", "a/b --spec-model a/d", weights=[MAIN, DRAFT]),
        [GET_DRAFT, f"vllm serve a/b --spec-model {OWN_DRAFT} --revision MAIN {HOST}"],
    ),
    "a download for MLX": (
        recipe("mlx", "--model a/b", weights=[MAIN]),
        [f"{GET} {OWN}", f"mlx_lm.server --model {OWN} {HOST}"],
    ),
    "a download in place of -hf": (
        recipe("llama.cpp", "-hf a/b -hff m.gguf -a a/b", weights=[GGUF]),
        [f"{GET_FILE} {OWN}", f"llama-server -m {OWN}/m.gguf -a a/b {HOST}"],
    ),
    "a download in place of a variable": (
        recipe("llama.cpp", "", env={"LLAMA_ARG_HF_REPO": "a/b:Q4_0", "A": "1"}, weights=[GGUF]),
        [f"{GET_FILE} {OWN}", f"A=1 llama-server -m {OWN}/m.gguf {HOST}"],
    ),
    "every shard, to where the launch reads": (
        recipe("llama.cpp", "-m ~/ggufs/q/m-00001-of-00002.gguf", weights=[MAIN | {"file": "q/m-00001-of-00002.gguf"}]),
        [
            "hf download a/b --include q/m-*-of-00002.gguf --revision MAIN --local-dir ~/ggufs",
            f"llama-server -m ~/ggufs/q/m-00001-of-00002.gguf {HOST}",
        ],
    ),
    "through a mount": (
        recipe("vllm", "/data/b", container=boxed(source="~/models"), weights=[MAIN | {"path": "/data/b"}]),
        [f"{GET} ~/models/b", "docker run --rm -p 127.0.0.1:8000:8000 -v ~/models:/data i /data/b"],
    ),
    "through a mount of its own": (
        recipe("vllm", "/data/b", container=boxed(source="volume"), weights=[MAIN | {"path": "/data/b"}]),
        [
            f"{GET} {OWN}",
            f"docker run --rm -p 127.0.0.1:8000:8000 -v volume:/data -v {OWN}:/pinned/main:ro i /pinned/main",
        ],
    ),
    "an approved engine of another kind": (
        recipe("other", "--weights=a/b --host ::", command="other", weights=[MAIN]),
        [f"{GET} {OWN}", f"other --weights {OWN} {HOST}"],
    ),
}


@pytest.mark.parametrize("way", PINS)
def test_the_revision_is_pinned_by(way):
    written, expected = PINS[way]
    assert steps(written) == expected


@pytest.mark.parametrize("path", ["~/.ssh", "~/", "/etc/models", "~/models/..", "~/.cache/huggingface/modules"])
def test_a_record_cannot_have_files_written_outside_a_model_folder(path):
    written = recipe("vllm", path, weights=[MAIN | {"path": path}])
    assert steps(written) == [f"{GET} {OWN}", f"vllm serve {OWN} {HOST}"]


@pytest.mark.parametrize(
    ("container", "expected"),
    [
        (None, f"vllm serve a/b {HOST}"),
        (boxed(), "docker run --rm -p 127.0.0.1:8000:8000 i a/b --host 0.0.0.0"),
        (boxed(ports=["8000"]), "docker run --rm -p 127.0.0.1:8000:8000 i a/b --host 0.0.0.0"),
        (boxed(ports=["0.0.0.0:1:8000", "[::]:1:8000"]), "docker run --rm -p 127.0.0.1:1:8000 i a/b --host 0.0.0.0"),
        (boxed("-P", "--publish=1:8000/tcp"), "docker run --rm -p 127.0.0.1:1:8000/tcp i a/b --host 0.0.0.0"),
        (boxed("--network=host"), f"docker run --rm --network=host i a/b {HOST}"),
    ],
)
def test_it_listens_on_loopback(container, expected):
    assert steps(recipe("vllm", "a/b --host 0.0.0.0", container=container, weights=[MAIN])) == [
        f"{expected} --revision MAIN"
    ]


def test_it_names_the_variables_that_it_needs_and_stops_at_a_failed_download():
    written = recipe("mlx", "--model a/b --port ${PORT}", env={"HF_TOKEN": "${HF_TOKEN}"}, weights=[MAIN])
    assert run_of(written).variables == ("HF_TOKEN", "PORT")
    assert f'{REVISIONS["MAIN"]} &&\nHF_TOKEN="${{HF_TOKEN}}" \\\nmlx_lm.server' in run_of(written).shell
