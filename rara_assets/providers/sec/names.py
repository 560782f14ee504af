"""How people write a CIK."""

import re

_CIK = re.compile(r"(?:CIK[ _:-]*)?([0-9]{1,10})(?:\.0)?", re.IGNORECASE)


def as_cik(name: str) -> str | None:
    found = _CIK.fullmatch(name)
    return found[1].zfill(10) if found else None
