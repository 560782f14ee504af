"""The manual's example connector passes the conformance suite, exactly as it is printed."""

import re
from pathlib import Path

manual = (Path(__file__).parents[2] / "docs" / "connectors.md").read_text(encoding="utf-8")
example = {"__name__": __name__}
exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), example)

TestWiki = example["TestWiki"]
