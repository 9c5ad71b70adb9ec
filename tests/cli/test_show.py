import os
import subprocess
from pathlib import Path

from click.testing import CliRunner

from programs import needs
from registry_site.cli import main
from scratch import BARE, PINNED, REVISION


def test_a_candidate_shows_its_launch_as_observed_with_its_checklist(scratch):
    scratch.write("recipes/x.yaml", PINNED)
    said = scratch.cli("show", "x").stdout
    assert "Launch, as observed" in said and "--max-model-len 8192" in said
    assert "Steps to try (not Run" in said and "127.0.0.1:8000:8000" in said and "Open port" not in said
    assert "curl http://127.0.0.1:8000/v1/chat/completions" in said and "[ ] speed: Run `registry-site bench`" in said
    assert "estimated 9.5 GiB" in said


def test_the_run_that_is_shown_can_be_pasted_into_bash(scratch):
    scratch.write("recipes/x.yaml", PINNED.replace("8192]", '8192, --served-model-name, "it\'s $(x) \\n two"]'))
    scratch.measure()
    shown = scratch.cli("show", "x").stdout.split("\nRun\n")[1].split("\n\n")[0]
    script = f"docker() {{ printf '%s\\0' \"$@\"; }}\n{shown}"
    done = subprocess.run(["bash", "-c", script], capture_output=True, text=True, env=os.environ | {"HOME": "/h"})
    wanted = [token.replace("~/", "/h/") for token in scratch.recipe().run.steps[0].argv[1:]]
    assert done.stdout.split("\0")[:-1] == wanted and REVISION in wanted


@needs("pwsh")
def test_the_run_that_is_shown_for_powershell_can_be_pasted_there(scratch):
    scratch.write("recipes/x.yaml", PINNED.replace("8192]", '8192, --served-model-name, "it\'s $(x)"]'))
    scratch.measure()
    said = scratch.cli("show", "x", "--shell", "powershell").stdout
    script = "function docker { $args }\n" + said.split("\nRun\n")[1].split("\n\n")[0]
    done = subprocess.run(["pwsh", "-NoProfile", "-Command", script], capture_output=True, text=True)
    wanted = [token.replace("~/", f"{Path.home()}/") for token in scratch.recipe().run.steps[0].argv[1:]]
    assert done.stdout.splitlines() == wanted
    assert "Invoke-RestMethod" in said and "curl" not in said


def test_steps_that_powershell_would_garble_are_shown_for_bash(scratch):
    scratch.write("recipes/x.yaml", PINNED.replace("8192]", '8192, --served-model-name, "--%"]'))
    said = scratch.cli("show", "x", "--shell", "powershell").stdout
    assert "Use bash" in said and "docker run \\\n" in said


def test_a_suspect_point_is_marked(scratch):
    scratch.write("recipes/x.yaml", PINNED)
    scratch.measure(speed=5000)
    assert "suspect: 5" in scratch.cli("show", "x").stdout


def test_a_former_id_leads_to_its_recipe_even_a_withdrawn_one(scratch):
    scratch.write("recipes/x.yaml", BARE + "former_ids: [old]\nwithdrawn: It crashed.\n")
    said = scratch.cli("show", "old").stdout
    assert "x is withdrawn" in said and "It crashed." in said


def test_an_unknown_id_gets_a_suggestion(scratch):
    scratch.write("recipes/dense-vllm-card.yaml", BARE)
    for typed in ("dense-vlm-card", "Dense", "recipes/dense-vllm-card.yaml"):
        assert "Did you mean `dense-vllm-card`?" in scratch.cli("show", typed, expect=1).stderr


def test_a_records_text_cannot_pass_for_a_heading(scratch):
    scratch.write("recipes/x.yaml", BARE + 'title: "a\\nRun"\nsummary: "b\\nRun"\nnotes: "c\\nRun"\n')
    assert "Run" not in scratch.cli("show", "x").stdout.splitlines()


def test_the_shell_completes_ids(scratch, monkeypatch):
    scratch.write("recipes/dense-one.yaml", BARE)
    scratch.write("recipes/other.yaml", BARE)
    monkeypatch.chdir(scratch.root)
    asked = {"_REGISTRY_SITE_COMPLETE": "bash_complete", "COMP_WORDS": "registry-site show de", "COMP_CWORD": "2"}
    assert CliRunner().invoke(main, prog_name="registry-site", env=asked).stdout.split() == ["plain,dense-one"]


def test_a_models_id_is_pointed_to_find(scratch):
    scratch.write("recipes/x.yaml", BARE)
    assert "`find --model dense`" in scratch.cli("show", "dense", expect=1).stderr
