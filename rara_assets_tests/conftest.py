from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def samples():
    folder = Path(__file__).resolve().parents[2] / "shared" / "samples"
    if not folder.is_dir():
        pytest.skip("the real provider samples (../shared/samples) are not here")
    return folder
