import sys
import tomllib

import pytest

from rara_assets_tests.docs.pages import files_of
from rara_assets_tests.providers.test_plug_ins import forget


@pytest.fixture
def plug_ins(tmp_path_factory, monkeypatch):
    """The manual's two packages, laid out as an installer would leave them."""
    site = tmp_path_factory.mktemp("site")
    for page in ("writing-a-provider.md", "writing-a-connector.md"):
        files = files_of(page)
        project = tomllib.loads(files.pop("pyproject.toml"))["project"]
        ((group, points),) = project["entry-points"].items()
        listed = "".join(f"{name} = {target}\n" for name, target in points.items())
        metadata = f"{project['name'].replace('-', '_')}-1.0.dist-info"
        files[f"{metadata}/METADATA"] = f"Name: {project['name']}\nVersion: 1.0\n"
        files[f"{metadata}/entry_points.txt"] = f"[{group}]\n{listed}"
        for name, text in files.items():
            (site / name).parent.mkdir(exist_ok=True)
            (site / name).write_text(text)
    monkeypatch.syspath_prepend(site)
    forget()
    yield site
    forget()
    sys.modules.pop("rara_wiki", None)
