"""The forms of the steps, as real PowerShell, bash and Compose read them."""

import json
import os
import random
import shutil
import subprocess

import pytest

from facts import VLLM_IMAGE, published, recipe
from programs import PATH, QUIET_POWERSHELL, needs
from registry_site.launch.forms import bash, powershell
from registry_site.launch.forms.compose import compose_for
from registry_site.launch.start import Step, lines_of

VARIABLES = {"A": "it's * $HOME", "KEY": "the-key"}
SYNTAX = [*" \t\n'\"\\`!#&()*;<=>?[]{}|~:,-@%.é‘’‚‛“”„–", "$(id)", "$A", "$env:A", "$true", "~/", "--", "--flag", "-c"]
SYNTAX += ["a", "0", "1e3", "0x10", "1kb", "0.90", "007", "no", "-sc.model", "x:y", "@a", '{"a":"b c"}', "\\\\", "😀"]
REPORTS = """#!/bin/sh\nprintf '%s\\0' "$A" "$NOTE" "$@" >"$LOG/$1"\n"""


def value_from(chance, home):
    """A launch value and what it means to the reader, worked out without the code under test."""
    known = VARIABLES | {"HOME": str(home)}
    pieces = [(text, text) for text in SYNTAX] + [("$${", "${"), *((f"${{{name}}}", known[name]) for name in known)] * 2
    chosen = chance.choices(pieces, k=chance.choice([0, 1, 1, 1, 2, 2, 3, 4]))
    written, meant = ("".join(piece[side] for piece in chosen) for side in (0, 1))
    return written, f"{home}{meant[1:]}" if written.startswith("~/") else meant


@pytest.fixture
def shell(tmp_path):
    """Runs text among made-up programs: `report` records what it was given, under its first argument."""
    (tmp_path / "bin").mkdir()
    programs = {"report": REPORTS, "fails": "#!/bin/sh\nexit 7\n", "docker": REPORTS, "hf": "#!/bin/sh\nexit 7\n"}
    for name, text in programs.items():
        (tmp_path / "bin" / name).write_text(text)
        (tmp_path / "bin" / name).chmod(0o755)
    own = {"PATH": f"{tmp_path / 'bin'}{os.pathsep}{PATH}", "HOME": str(tmp_path), "LOG": str(tmp_path)}

    def run(program, text):
        (tmp_path / "steps.ps1").write_text(text)
        argv = [shutil.which(program), *(["-NoProfile", "-File"] if program == "pwsh" else []), "steps.ps1"]
        env = own | VARIABLES | QUIET_POWERSHELL | {"LANG": "C.UTF-8"}
        return subprocess.run(argv, env=env, cwd=tmp_path, capture_output=True, text=True, timeout=120)

    return run


@needs("pwsh")
def test_powershell_gives_back_the_tokens_and_the_environment(shell, tmp_path):
    """What is offered to Windows PowerShell 5.1 is passed on as that version would, which 7 calls Legacy."""
    chance, script, wanted, modes = random.Random(0), [], {}, []
    for case in map(str, range(400)):
        args = [value_from(chance, tmp_path) for _ in range(chance.randrange(4))]
        env = {name: value_from(chance, tmp_path) for name in chance.sample(["A", "NOTE"], chance.randrange(3))}
        step = Step(argv=["report", case, *(text for text, _ in args)], env={name: env[name][0] for name in env})
        if not powershell.can_write([step]):
            continue
        modes.append("Standard" if powershell.needs_recent([step]) else chance.choice(["Legacy", "Standard"]))
        script += [f"$PSNativeCommandArgumentPassing = '{modes[-1]}'; $env:NOTE = $null", "$env:A = $reader"]
        script.append(powershell.steps_text([step], None))
        meant = {"A": VARIABLES["A"], "NOTE": ""} | {name: env[name][1] for name in env}
        wanted[case] = [meant["A"], meant["NOTE"], case, *(text for _, text in args)]
    done = shell("pwsh", "\n".join(["$reader = $env:A", *script]))
    assert (done.returncode, done.stderr) == (0, "")
    assert {case: (tmp_path / case).read_bytes().decode().split("\0")[:-1] for case in wanted} == wanted
    assert min(modes.count("Legacy"), modes.count("Standard")) > 100


def test_only_what_windows_own_powershell_would_change_needs_a_recent_one():
    steps = [Step(argv=["a", token], env={}) for token in ("a b", '{"a":1}', "", "a b\\", "--%")]
    assert [powershell.needs_recent([step]) for step in steps[:4]] == [False, True, True, True]
    assert not powershell.can_write(steps)


@pytest.mark.parametrize("download", ["fails", "is-not-installed"])
@pytest.mark.parametrize(("program", "form"), [("bash", bash), pytest.param("pwsh", powershell, marks=needs("pwsh"))])
def test_a_failed_download_stops_the_steps(shell, tmp_path, program, form, download):
    steps = [Step(argv=argv, env={}) for argv in (["report", "first"], [download], ["report", "server"])]
    assert shell(program, form.steps_text(steps, None)).returncode
    assert (tmp_path / "first").exists() and not (tmp_path / "server").exists()


def test_each_flag_has_a_line():
    argv = "docker run --gpus=all -e A image serve a/b --fast --seed -1 --names x y"
    lines = ["docker run", "--gpus=all", "-e A", "image serve a/b", "--fast", "--seed -1", "--names x", "y"]
    assert [" ".join(line) for line in lines_of(tuple(argv.split()))] == lines


def compose_of(written):
    start = published(written).start
    return compose_for(start.steps, start.launch, start.base_url)


def configured(compose, folder):
    (folder / "compose.yaml").write_text(compose.file)
    env = VARIABLES | {"PATH": PATH, "HOME": str(folder)}
    argv = ["docker-compose", "config", "--format", "json"]
    done = subprocess.run(argv, env=env, cwd=folder, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    # It prints a file that could be read again, and so doubles each dollar sign.
    return json.loads(done.stdout.replace("$$", "$"))


@needs("docker-compose")
def test_compose_gives_back_the_tokens_and_the_environment(tmp_path):
    chance = random.Random(0)
    args = [value_from(chance, tmp_path) for _ in range(300)]
    env = {f"V{number}": value_from(chance, tmp_path) for number in range(100)}
    launch = {"args": [text for text, _ in args], "env": {name: env[name][0] for name in env} | {"KEY": "${KEY}"}}
    service = configured(compose_of(recipe("other", "", container="a/i", launch=launch)), tmp_path)["services"][
        "server"
    ]
    assert service["command"] == [meant for _, meant in args]
    assert service["environment"] == {name: env[name][1] for name in env} | {"KEY": VARIABLES["KEY"]}


@needs("docker-compose")
def test_compose_reads_the_gpu_ports_mounts_and_options(tmp_path):
    options = '--gpus "device=0,1" --ipc host --shm-size 1g --ulimit memlock=-1 --init --rm --name mine --group-add 44'
    container = {"image": VLLM_IMAGE, "entrypoint": "vllm", "ports": ["8010:8000"], "options": options.split()}
    container["mounts"] = [{"source": "hf-cache", "target": "/root/.cache"}]
    weights = [{"repo": "a/b", "path": "/m"}]
    config = configured(
        compose_of(recipe("vllm", "/m", command="serve", container=container, weights=weights)), tmp_path
    )
    service = config["services"]["server"]
    assert (service["image"], service["entrypoint"]) == (VLLM_IMAGE, ["vllm"])
    assert service["command"][:2] == ["serve", "/pinned/main"]
    assert [(port["host_ip"], port["published"], port["target"]) for port in service["ports"]] == [
        ("127.0.0.1", "8010", 8000)
    ]
    assert [(mount["source"], mount.get("read_only")) for mount in service["volumes"]] == [
        ("hf-cache", None),
        (f"{tmp_path}/models/a/b/main", True),
    ]
    assert config["volumes"]["hf-cache"]["name"] == "hf-cache"
    assert service["deploy"]["resources"]["reservations"]["devices"][0]["device_ids"] == ["0", "1"]
    given = [service[key] for key in ("ipc", "shm_size", "init", "container_name", "group_add", "ulimits")]
    assert given == ["host", str(2**30), True, "mine", ["44"], {"memlock": {"soft": -1, "hard": -1}}]


def test_compose_does_not_start_after_a_failed_download(shell, tmp_path):
    compose = compose_of(recipe("vllm", "/m", container=VLLM_IMAGE, weights=[{"repo": "a/b", "path": "/m"}]))
    assert compose.shell.endswith("docker compose up")
    assert shell("bash", compose.shell).returncode == 7 and not (tmp_path / "compose").exists()


def test_there_is_no_compose_file_that_would_drop_an_option():
    assert compose_of(recipe("vllm", "a/b", container={"image": "a/i", "options": ["--gpus=all", "--dns=a"]})) is None
    assert compose_of(recipe("vllm", "a/b")) is None
