"""The command to run first when something does not work."""

import click

from rara_assets.cli.options import home_option, json_option
from rara_assets.cli.output import print_json
from rara_assets.home import Home
from rara_assets.query.doctor import examine

_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red", "skipped": None}


@click.command()
@home_option
@json_option
def doctor(home: Home, as_json: bool) -> None:
    """Check settings, disk, database and keys, and ask each source once.

    It loads no data, and shows no secret.

    \b
    Example:
      rara doctor
    """
    findings = []
    for finding in examine(home):
        findings.append(finding)
        if not as_json:
            state = click.style(f"{finding.state:<7}", fg=_COLOURS[finding.state])
            click.echo(f"{state}  {finding.check:<14}  {finding.message}")
    if as_json:
        print_json(findings)
    if any(finding.state == "failed" for finding in findings):
        raise click.exceptions.Exit(1)
