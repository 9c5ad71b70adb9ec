"""From a real Ollama, to a branch in a bare repository."""

import subprocess
import time
from contextlib import closing

import httpx
import pytest

from programs import needs
from reader import Reader
from registry_site.launch.engines.ollama import ENGINE
from tiny_llama import free_port, write_model
from upstream_services import Server

pytestmark = needs("ollama")


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("owner")


@pytest.fixture(scope="module")
def url(home):
    address = f"127.0.0.1:{free_port()}"
    with closing(Server(lambda request: (403, {}, {}))) as dead_end:
        variables = {"OLLAMA_HOST": address, "OLLAMA_CONTEXT_LENGTH": "1024", "OLLAMA_NO_CLOUD": "1"}
        owner = Reader(home, HTTPS_PROXY=dead_end.url, **variables)
        write_model(owner.home / "tiny.gguf")
        (owner.home / "Modelfile").write_text(
            "FROM ./tiny.gguf\nPARAMETER num_thread 1\nPARAMETER num_gpu 0\nPARAMETER temperature 0.25\n"
        )
        with owner.terminal("ollama", "serve") as server:
            while subprocess.run(["ollama", "create", "dense:8b"], env=owner.environment, cwd=owner.home).returncode:
                assert server.poll() is None, owner.said
                time.sleep(0.1)
            yield f"http://{address}"


PATH = "/v2/library/dense/manifests/8b"
ON_THE_CARD = ("--hardware", "card")


def test_a_model_that_is_kept_off_the_gpu_does_not_count_for_it(ada, url):
    def loaded():
        return httpx.get(f"{url}/api/ps", trust_env=False).json()["models"]

    httpx.post(f"{url}/api/generate", json={"model": "dense:8b", "keep_alive": 0}, trust_env=False)
    while loaded():
        time.sleep(0.05)
    assert "run `submit` again" in ada.submits(url, "--yes", expect=1).stderr
    assert ada.branches == [] and "This server uses no GPU" in ada.submits(url, "--yes").stderr
    assert ada.proposed()[1].hardware.id.startswith("cpu-")


@pytest.mark.parametrize(("model", "share"), [("on-card", 1), ("off:8b", 0), ("not-loaded", None)])
def test_only_the_model_that_is_measured_tells_of_the_gpu(model, share):
    loaded = [{"name": "off:8b", "size": 9, "size_vram": 0}, {"name": "on-card:latest", "size": 9, "size_vram": 9}]
    assert ENGINE.watch.gpu_share({"/api/ps": {"models": loaded}}.get, model) == share


def test_a_model_of_the_library_is_pinned_measured_and_then_known_again(ada, url, home, library):
    [manifest] = home.glob("**/manifests*/*/library/dense/8b")
    library.manifests[PATH] = manifest.read_bytes()
    ada.submits(url, *ON_THE_CARD, "--yes")
    files, recipe = ada.proposed()
    [listed] = httpx.get(f"{url}/api/tags", trust_env=False).json()["models"]
    [main], [run] = recipe.weights, recipe.measurements
    assert run.points[0].failed == 0 and run.points[0].output_tps_total
    assert (main.tag, main.digest, run.state) == ("dense:8b", listed["digest"], "current")
    assert recipe.launch.env["OLLAMA_CONTEXT_LENGTH"] == "1024" and recipe.start.missing == ()
    assert {"safe-launch", "weights-pinned"} <= {check.id for check in recipe.checks if check.passed}

    library.manifests[PATH] = {"layers": ["the tag has moved"]}
    ada.publishes("recipes/x.yaml", files[f"recipes/{recipe.id}.yaml"])
    assert "This is the launch of the recipe x." in ada.submits(url, *ON_THE_CARD, "--dry-run").output


@pytest.mark.parametrize("manifests", [{}, {PATH: {"layers": ["other weights of that name"]}}])
def test_a_model_that_was_made_here_is_never_pulled_and_its_parameters_are_kept(ada, url, library, manifests):
    library.manifests = manifests
    assert "A pull of dense:8b does not give this model" in ada.submits(url, *ON_THE_CARD, "--yes").stderr
    _, recipe = ada.proposed()
    assert (recipe.weights, recipe.run, recipe.ready, recipe.measurements[0].state) == ((), None, False, "current")
    assert "    temperature 0.25" in recipe.notes and "ollama pull" not in recipe.start.shell
    assert any("own model dense:8b" in gap for gap in recipe.start.missing)


def test_a_listed_tag_is_kept_without_its_pin_where_the_library_is_not_asked(ada, url, library):
    model = ada.scratch.read("models/dense.yaml")
    ada.publishes("models/dense.yaml", f"{model}downloads: [{{format: ollama, tag: 'dense:8b'}}]\n")
    ada.environment["HF_HUB_OFFLINE"] = "1"
    assert "It is not known whether others can pull dense:8b" in ada.submits(url, *ON_THE_CARD, "--yes").stderr
    [main] = ada.proposed()[1].weights
    assert (main.tag, main.digest, library.requests) == ("dense:8b", None, [])
