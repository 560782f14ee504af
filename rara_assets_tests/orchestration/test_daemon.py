from types import SimpleNamespace

from dagster._daemon import backfill, controller

from rara_assets.orchestration.daemon import OnNews
from rara_assets.orchestration.instance import open_instance


def test_backfills_are_gone_through_early_only_on_news(home):
    assert "execute_backfill_iteration" in backfill.execute_backfill_iteration_loop.__code__.co_names
    assert "DEFAULT_DAEMON_INTERVAL_SECONDS" in backfill.execute_backfill_iteration_loop.__code__.co_names
    assert controller.DEFAULT_DAEMON_INTERVAL_SECONDS == 30

    paced = OnNews(lambda _: ["went through"])
    with open_instance(home.open()) as instance:
        context = SimpleNamespace(instance=instance)
        assert [list(paced(context)) for _ in range(2)] == [["went through"], []]
        for statement in (
            "INSERT INTO dagster.bulk_actions (key, status, timestamp) VALUES ('new', 'REQUESTED', now())",
            "INSERT INTO dagster.runs (run_id, status) VALUES ('run', 'STARTED')",
            "UPDATE dagster.runs SET status = 'SUCCESS'",
        ):
            home.execute(statement)
            assert [list(paced(context)) for _ in range(2)] == [["went through"], []]
