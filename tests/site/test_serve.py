import http.client
import os
import shutil
import signal
import socket
import subprocess
from urllib.parse import urlsplit

import httpx
import pytest

from markup import Html
from registry_site.site import preview
from registry_site.site.preview import Preview
from scratch import BARE, PROGRAM


class Served:
    def __init__(self, process):
        self.process = process
        self.port = urlsplit(process.stdout.readline().split()[1]).port

    def get(self, path, **headers):
        connection = http.client.HTTPConnection("127.0.0.1", self.port)
        connection.request("GET", path, headers=headers)
        answer = connection.getresponse()
        return answer.status, answer.read().decode()

    def wait_until_it_says(self, words):
        assert any(words in line for line in self.process.stdout)


@pytest.fixture
def served(scratch):
    scratch.write("recipes/x.yaml", BARE + "title: First\n")
    command = ["timeout", "120", *PROGRAM, "serve", "--port", "0", "--root", scratch.root]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield Served(process)
        process.send_signal(signal.SIGTERM)


def test_it_follows_edits_and_lives_through_a_broken_record(scratch, served):
    served.wait_until_it_says("1 recipe: 0 errors")
    assert "First" in served.get("/recipes/x/")[1]
    scratch.write("recipes/x.yaml", "model: [")
    served.wait_until_it_says("1 error")
    assert "recipes/x.yaml:1:" in served.get("/recipes/x/")[1]
    scratch.write("recipes/x.yaml", BARE + "title: Second\n")
    served.wait_until_it_says("1 recipe: 0 errors")
    assert "Second" in served.get("/recipes/x/")[1]


def test_it_follows_on_after_an_odd_file_name_and_after_the_folder_is_replaced(scratch, served):
    served.wait_until_it_says("1 recipe: 0 errors")
    scratch.write(os.fsdecode(b"recipes/\xff.yaml"), BARE)
    served.wait_until_it_says("1 error")
    shutil.copytree(
        scratch.root.rename(scratch.folder / "away"),
        scratch.root,
        ignore=lambda _, names: [name for name in names if not name.isascii()],
    )
    served.wait_until_it_says("1 recipe: 0 errors")
    scratch.write("recipes/y.yaml", BARE)
    served.wait_until_it_says("2 recipes")


def test_it_answers_only_for_the_sites_own_files(served):
    outside = ["/registry.yaml", "/recipes/x.yaml", "/../registry.yaml", "/static/../../pyproject.toml", "/%2e%2e/%00"]
    assert [served.get(path)[0] for path in outside] == [404] * len(outside)
    assert [served.get(path)[0] for path in ("/?rig=card", "/api/v1/index.json", "/recipes/x")] == [200, 200, 302]
    assert served.get("/", Host="example.org")[0] == 403


def test_a_port_in_use_is_named(scratch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in scratch.cli("serve", "--port", taken.getsockname()[1], expect=1).stderr


def test_where_no_port_is_asked_for_and_the_usual_one_is_in_use_it_takes_another(scratch, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as usual:
        port = usual.getsockname()[1]
        monkeypatch.setattr(preview, "USUAL_PORT", port)
        with preview.serving(preview.Preview(scratch.root), None) as address:
            assert f":{port}/" not in address and httpx.get(address, trust_env=False).is_success
    with preview.serving(preview.Preview(scratch.root), None) as address:
        assert address == f"http://127.0.0.1:{port}/"


MISINDENTED = """\
launch:
  command: [vllm, serve]
  args:
    - org/dense
    - --served-model-name
    - dense
      - --enforce-eager
"""


def test_a_warning_stands_open_on_its_records_page_and_folded_on_others(scratch, served):
    served.wait_until_it_says("1 recipe: 0 errors")
    assert 'class="warnings"' not in served.get("/recipes/x/")[1]
    scratch.write("recipes/x.yaml", BARE + MISINDENTED)
    served.wait_until_it_says("recipes/x.yaml:9:")
    served.wait_until_it_says("0 errors, 1 warning")
    own, other = served.get("/recipes/x/")[1], served.get("/models/")[1]
    assert own.index("recipes/x.yaml:9:") < own.index("<h1>") and "warning in" not in own
    assert other.index("1 warning in the records") < other.index("recipes/x.yaml:9:")


def test_a_list_of_problems_says_that_it_was_cut(scratch):
    for number in range(103):
        scratch.write(f"recipes/r{number}.yaml", "model: [")
    page = Html(Preview(scratch.root).problems_page("index.html").decode())
    assert page.lacks("These are the first 100 of 103") == []


def test_it_follows_the_files_that_the_settings_name(scratch, served):
    served.wait_until_it_says("1 recipe: 0 errors")
    scratch.write("own.css", "h1 { color: red }")
    scratch.write("registry.yaml", "theme: {stylesheet: own.css}\npages: [{title: About, file: pages/about.md}]\n")
    served.wait_until_it_says("1 error")
    scratch.write("pages/about.md", "We meet weekly.")
    served.wait_until_it_says("0 errors")
    scratch.write("own.css", "h1 { color: blue }")
    assert any("blue" in served.get("/static/own.css")[1] for _ in served.process.stdout)
    assert "We meet weekly." in served.get("/about/")[1]
