"""Options that several commands take."""

from collections.abc import Callable
from datetime import date
from typing import Any

import click

from rara_assets.contracts.dates import new_york_day
from rara_assets.home import Home


def _open_home(context: click.Context, _: click.Parameter, folder: str | None) -> Home:
    return Home(folder or context.obj)


home_option = click.option(
    "--home", metavar="FOLDER", callback=_open_home, help="Default: RARA_HOME, else the current folder."
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON for programs.")


def _read_date(_: click.Context, __: click.Parameter, spelling: str | None) -> date | None:
    try:
        return None if spelling is None else new_york_day(spelling)
    except ValueError as error:
        raise click.BadParameter(str(error)) from None


def date_option(flag: str, name: str, help: str) -> Callable[[Any], Any]:
    return click.option(flag, name, metavar="DATE", callback=_read_date, help=help)
