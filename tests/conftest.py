import os
import signal
from tempfile import TemporaryDirectory

import pytest
from hypothesis import HealthCheck, settings
from platformdirs import user_cache_dir

from scratch import FROZEN, Scratch, cli

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")
# No test may reach the real Hub. One that starts its own turns this off for the command that it runs.
os.environ.update(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1")
# A program inherits the signals that are ignored, as in the background or under nohup, but not a handler.
signal.signal(signal.SIGINT, signal.default_int_handler)
if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda number, frame: None)


def pytest_configure(config):
    """No test may use the cache of whoever runs it."""
    folder = TemporaryDirectory(prefix="registry-site-cache-")
    config.add_cleanup(folder.cleanup)
    # The variable moves Playwright's browsers too.
    os.environ.setdefault("PLAYWRIGHT_BROWSERS_PATH", user_cache_dir("ms-playwright"))
    os.environ["XDG_CACHE_HOME"] = folder.name


@pytest.fixture
def empty_cache(tmp_path, monkeypatch):
    """The file that the cache will be in."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    return tmp_path / "cache/registry-site/results.sqlite"


@pytest.fixture
def scratch(tmp_path):
    return Scratch(tmp_path)


@pytest.fixture(scope="session")
def frozen_site(tmp_path_factory):
    """The frozen registry, built into team/registry/ of a folder that a host could serve."""
    site = tmp_path_factory.mktemp("host") / "team/registry"
    cli("build", "--root", FROZEN, "--out", site, "--base-url", "https://example.org/team/registry")
    return site
