from datetime import timedelta

from rara_assets.contracts import clock
from rara_assets.home import Home
from rara_assets.testing.alpaca import AlpacaStandIn
from rara_assets.testing.demo.tour import Suggestion, Tour
from rara_assets.testing.synthetic.alpaca import SyntheticMarket, sessions


def chapter(demo: Tour) -> list[Suggestion]:
    days = [day for day in sessions() if clock.today() - timedelta(days=14) <= day < clock.today()]
    market = SyntheticMarket(3, split_date=days[-3], dividend_date=days[2])
    symbol = market.symbols[0]
    with AlpacaStandIn(market) as alpaca:
        with (demo.home / ".env").open("a", encoding="utf-8") as env:
            env.write(f"APCA_API_KEY_ID={alpaca.key_id}\nAPCA_API_SECRET_KEY={alpaca.secret_key}\n")
        secrets = Home(demo.home).secrets  # keys in the environment win over .env
        alpaca.key_id, alpaca.secret_key = secrets["APCA_API_KEY_ID"], secrets["APCA_API_SECRET_KEY"]
        demo.turn_on(
            f'[alpaca]\nsymbols = {market.symbols}\ntimeframes = ["1D", "1Min"]\nstart = {days[0]}\n'
            f'base_url = "{alpaca.url}"\nrequests_per_second = 200'
        )
        demo.say("Alpaca: daily and minute bars go to Parquet, and splits and dividends to PostgreSQL.")
        demo.rara("sync", "alpaca")

    demo.say(f"Bars stay as they traded: {symbol} split four for one on {market.split_date}.")
    demo.rara("bars", symbol)
    demo.rara("sql", "SELECT symbol, action_type, ex_date, old_rate, new_rate, rate FROM corporate_actions")
    return [
        (["bars", symbol, "--date", str(days[-1]), "--timeframe", "1Min"], "a day's bars, and their file")
    ]
