import os
from datetime import timedelta

from rara_assets.testing.demo.tour import Suggestion, Tour
from rara_assets.testing.fred import FredStandIn


def chapter(demo: Tour) -> list[Suggestion]:
    with FredStandIn.synthetic() as fred:
        with (demo.home / ".env").open("a", encoding="utf-8") as secrets:
            secrets.write(f"FRED_API_KEY={fred.api_key}\n")
        fred.api_key = os.environ.get("FRED_API_KEY", "").strip() or fred.api_key  # which wins over .env
        demo.turn_on(
            f'[fred]\nseries = ["SYNOUTPUT", "SYNRATE"]\nbase_url = "{fred.url}"\nrequests_per_second = 200'
        )
        fred.today -= timedelta(days=1)
        demo.say("FRED: two series with every vintage, one of them past FRED's limit of 2,000 a request.")
        demo.rara("sync", "fred")

        fred.today += timedelta(days=1)
        fred.publish("SYNOUTPUT", {"2020-04-01": "1111.1"})
        demo.say("An old quarter is revised. The new value is picked up, and the earlier ones stay.")
        demo.rara("sync", "fred")

    demo.rara(
        "sql",
        "SELECT observation_date, realtime_start, realtime_end, v.value FROM macro_series_vintages v "
        "JOIN macro_series_observations_history USING (series_id, observation_date) ORDER BY 2",
    )
    return [(["series", "SYNOUTPUT"], "a series, its latest observation and its file")]
