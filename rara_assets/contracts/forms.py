"""The names of EDGAR's forms, which the SEC source and its documents connector share."""

import re
from collections.abc import Iterable

_RENAMED = re.compile(r"(?:SC|SCHEDULE) ?(13[DG](?:/A)?)")  # on 2024-12-18


def form_spellings(forms: Iterable[str]) -> list[str]:
    """The forms in upper case, under every name that EDGAR has given them."""
    spelled = set()
    for form in (" ".join(each.upper().split()) for each in forms):
        renamed = _RENAMED.fullmatch(form)
        spelled |= {f"SC {renamed[1]}", f"SCHEDULE {renamed[1]}"} if renamed else {form}
    return sorted(spelled)
