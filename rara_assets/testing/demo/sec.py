from datetime import date

from rara_assets.testing.demo.tour import Suggestion, Tour
from rara_assets.testing.rate_limit import RateLimit
from rara_assets.testing.sec import SecStandIn
from rara_assets.testing.synthetic.sec import FiledDocument, full_submission

_CIK, _NAME = 9_900_001, "Synthetic Company 1"
_LETTER = "0000000000-25-000001"


def chapter(demo: Tour) -> list[Suggestion]:
    with SecStandIn.synthetic(companies=2) as edgar:
        edgar.rate_limit = RateLimit(1000, 1.0)
        demo.turn_on(
            '[sec]\nuser_agent = "RARA demo demo@example.com"\ncompanies = ["SYN1", "SYN2"]\n'
            f'start = 2024-01-01\nbase_url = "{edgar.url}"\nrequests_per_second = 200'
        )
        demo.say("SEC EDGAR: two companies' filings are split into exhibits, and their XBRL facts load.")
        demo.rara("sync", "sec")

        letter = FiledDocument("LETTER", "letter.txt", b"This letter is made up.\n")
        parties = [("FILED FOR", _CIK, _NAME)]
        edgar.add_filing(
            full_submission(_LETTER, "UPLOAD", date(2025, 3, 3), parties, [letter], released=date(2025, 4, 7))
        )
        demo.say("A staff letter goes public under an old date. The next poll still finds it.")
        demo.rara("sync", "sec")

    exhibit = f"sec_artifact:{_CIK:010}-26-000001:ex99_1"
    demo.say("An exhibit leads to the filing that it was cut from.")
    demo.rara("lineage", exhibit)
    return [(["cat", exhibit], "a press release, byte for byte")]
