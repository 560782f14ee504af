"""The command for a plug-in whose tables have changed."""

import click

from rara_assets.cli.loading import report
from rara_assets.cli.options import home_option, json_option
from rara_assets.cli.progress import TerminalReporter
from rara_assets.home import Home


@click.command()
@click.argument("source")
@home_option
@json_option
def remake(source: str, home: Home, as_json: bool) -> None:
    """Drop a plug-in provider's tables, and make them anew from its raw files, offline.

    \b
    Example:
      rara remake rates
    """
    from rara_assets.ingest.remaking import empty_tables
    from rara_assets.orchestration.launch import launch_provider
    from rara_assets.orchestration.results import Result

    empty_tables(home, source)
    with TerminalReporter() as reporter:
        result = Result.of(launch_provider(home, source, None, reporter))
    report(home, [result], as_json)
