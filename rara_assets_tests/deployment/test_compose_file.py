import re
import tomllib

import pytest
import yaml

from rara_assets.contracts.errors import UsageError
from rara_assets.orchestration.definitions import build_definitions
from rara_assets.orchestration.instance import dagster_home, open_instance
from rara_assets.orchestration.serve import workers
from rara_assets_tests.deployment.compose import ROOT, resolved, run_config

PASSWORD = "p@ss/word:with#signs"


def test_it_has_no_password_of_its_own():
    refused = run_config()
    assert refused.returncode != 0
    assert "Set RARA_POSTGRES_PASSWORD" in refused.stderr


def test_only_the_ui_is_published_and_every_server_has_a_health_check():
    plain = resolved(RARA_POSTGRES_PASSWORD=PASSWORD)["services"]
    services = resolved("--profile", "celery", RARA_POSTGRES_PASSWORD=PASSWORD)["services"]

    assert services.keys() - plain.keys() == {"redis", "worker"}
    published = [(name, port["host_ip"]) for name in services for port in services[name].get("ports", ())]
    assert published == [("webserver", "127.0.0.1")]
    assert [name for name in services if "healthcheck" not in services[name]] == ["init"]
    assert all(service["volumes"] for service in services.values())
    assert not plain["daemon"]["environment"]["RARA_REDIS_URL"]


def test_the_image_gets_what_the_wheel_needs_and_runs_as_no_root():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wheel = project["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {"pyproject.toml", project["project"]["readme"], *project["project"]["license-files"]}
    ignored = (ROOT / ".dockerignore").read_text().splitlines()

    assert "*" in ignored
    let_in = {line[1:] for line in ignored if line.startswith("!")}
    assert let_in == {*needed, *wheel["packages"], *wheel["force-include"]}
    assert re.findall(r"^USER (\w+)", (ROOT / "Dockerfile").read_text(), re.MULTILINE) == ["rara"]


@pytest.fixture
def redis(monkeypatch):
    """Nothing here connects to it."""
    monkeypatch.setenv("RARA_REDIS_URL", "redis://redis.invalid")
    monkeypatch.setenv("RARA_REDIS_PASSWORD", PASSWORD)


def test_with_redis_runs_go_to_celery_and_no_file_holds_its_password(home, finra, redis):
    with open_instance(home.open()) as instance:
        assert instance.run_launcher.celery.connection().password == PASSWORD
        assert "word" not in repr(instance.get_ref())
    written = (dagster_home(home.open()) / "dagster.yaml").read_text()
    assert "word" not in written
    assert yaml.safe_load(written)["concurrency"]["runs"]["max_concurrent_runs"] == 2


def test_a_backfill_is_split_only_for_workers(home, finra, request):
    def days_per_run():
        assets = build_definitions(home.open()).resolve_assets_def(["finra", "raw"])
        return assets.backfill_policy.max_partitions_per_run

    assert days_per_run() is None
    request.getfixturevalue("redis")
    assert days_per_run() == 250


@pytest.mark.parametrize(
    ("name", "given", "told"),
    [
        ("RARA_REDIS_PASSWORD", "", "RARA_REDIS_PASSWORD is not set"),
        ("RARA_REDIS_URL", "redis.invalid:6379", "not a Redis URL"),
        ("RARA_WORKERS", "two", "whole number"),
    ],
)
def test_wrong_worker_settings_are_named(tmp_path, redis, monkeypatch, name, given, told):
    from rara_assets.home import Home

    monkeypatch.setenv(name, given)
    with pytest.raises(UsageError, match=told):
        workers.instance_settings(Home(tmp_path), {})
