import pytest
from hypothesis import HealthCheck, settings

from scratch import Scratch

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=100, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def scratch(tmp_path):
    return Scratch(tmp_path)
