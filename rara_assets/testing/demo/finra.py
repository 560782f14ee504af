from datetime import timedelta

from rara_assets.contracts import clock
from rara_assets.testing.demo.tour import Suggestion, Tour
from rara_assets.testing.finra import FinraStandIn
from rara_assets.testing.synthetic.finra import corrected, daily_file, symbol


def chapter(demo: Tour) -> list[Suggestion]:
    days = clock.days_between(clock.today() - timedelta(days=14), clock.today())
    with FinraStandIn() as finra:
        for day in days:
            finra.publish(day, daily_file(day, rows=2000))
        demo.turn_on(f'[finra]\nstart = {days[0]}\nbase_url = "{finra.url}"\nrequests_per_second = 200')
        demo.say("FINRA: two weeks of short volume go raw -> staging -> PostgreSQL and Parquet.")
        demo.rara("sync", "finra")

        day = min(finra.requested_days)
        finra.publish(day, corrected(finra.file(day), symbol(0)))
        demo.say("The provider corrects one row. Only that row changes, and its old value is kept.")
        demo.rara("sync", "finra", "--from", str(day), "--to", str(day), "--refetch")

    demo.say("Every row leads to the bytes it came from.")
    demo.rara("lineage", "short_sale_volume_daily", f"trade_date={day}", f"symbol={symbol(0)}")
    query = (
        "SELECT trade_date, symbol, short_volume_ratio FROM short_sale_volume_daily ORDER BY 3 DESC LIMIT 5"
    )
    return [(["sql", query], "query it")]
