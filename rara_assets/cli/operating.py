"""The commands that report on a home: status, failures, quarantine and doctor."""

import textwrap

import click

from rara_assets.cli.options import home_option, json_option
from rara_assets.cli.output import (
    TerminalReporter,
    as_dates,
    as_size,
    as_text,
    print_fields,
    print_json,
    print_table,
)
from rara_assets.contracts.errors import UsageError, suggest
from rara_assets.database.connections import Row
from rara_assets.home import Home
from rara_assets.query.doctor import examine
from rara_assets.query.status import source_status
from rara_assets.raw import quarantine as quarantined
from rara_assets.runs import job_runs
from rara_assets.sources import that_are_on

_LOG_LINES_SHOWN = 10
_ENTRIES_SHOWN = 20
_COLOURS = {"ok": "green", "warning": "yellow", "failed": "red", "skipped": None}


@click.command()
@home_option
@json_option
def status(home: Home, as_json: bool) -> None:
    """Show each source's state, freshness, gaps, quarantine and disk.

    \b
    Example:
      rara status --json
    """
    sources = source_status(home)
    if as_json:
        print_json(sources)
        return
    if not sources:
        click.echo(f"No source is on in {home.root}. Run `rara init`.")
        return
    print_table(
        ["source", "last run", "last success", "dates", "rows", "missing days", "quarantined", "disk"],
        (
            [
                each["source"] + ("" if each["on"] else " (off)"),
                each["last_run"] or "none yet",
                each["last_success_at"],
                as_dates(each["first_date"], each["latest_date"]),
                each["rows"],
                len(each["days"].missing) if "days" in each else None,
                each["quarantined"],
                as_size(sum(size for name, size in each.items() if name.endswith("_bytes"))),
            ]
            for each in sources
        ),
    )
    for each in sources:
        if notes := _notes(each):
            click.echo(f"\n{each['source']}\n" + textwrap.indent("\n".join(map(as_text, notes)), "  "))


def _notes(source: Row) -> list[str]:
    name, notes = source["source"], []
    if "state" in source:
        version = f", at version {source['version']}" if source["version"] else ""
        stale = f", with {source['stale']:,} stale documents" if source["stale"] else ""
        notes.append(f"{name} is {source['state']}{version}{stale}. {source['error'] or ''}".rstrip())
    elif source["disabled"]:
        notes.append(f"Disabled. `rara source enable {name}` turns it on.")
    if source["behind"]:
        notes.append(f"Stale. {source['behind']}")
    if days := source.get("days"):
        from rara_assets.tables.status import describe_empty, describe_missing

        missing = describe_missing(days)
        notes += [*describe_empty(days), *missing[:_LOG_LINES_SHOWN]]
        notes += ["More is missing; --json lists it all."] if len(missing) > _LOG_LINES_SHOWN else []
        notes += [f"`rara sync {name}` asks for just what is missing."] if missing else []
    return notes


@click.command()
@click.option("--limit", default=10, show_default=True, type=click.IntRange(1, 10**6), help="How many runs.")
@home_option
@json_option
def failures(limit: int, home: Home, as_json: bool) -> None:
    """Show recent failed runs, with cause and log.

    \b
    Example:
      rara failures --limit 3
    """
    with home.database.connect() as connection:
        runs = job_runs.failures(connection, limit)
    if as_json:
        print_json(runs)
        return
    if not runs:
        click.echo("No run has failed.")
    for run in runs:
        click.echo(f"{run['run_id']}  {run['status']}  {as_dates(run['first_date'], run['last_date'])}")
        print_fields({"cause": run["error"], "dagster run": run["dagster_run_id"]})
        for line in run["log"][:_LOG_LINES_SHOWN]:
            click.echo(textwrap.indent(as_text(line), "    "))
        if len(run["log"]) > _LOG_LINES_SHOWN:
            click.echo(f"    ... --json shows all {len(run['log'])} lines.")
        click.echo()


@click.group(invoke_without_command=True)
@click.option("--all", "include_resolved", is_flag=True, help="Also list what has since been resolved.")
@click.option("--source", metavar="NAME", help="List only this source's entries.")
@click.option("--cause", metavar="TEXT", help="List only the entries whose cause holds this text.")
@click.option("--by-cause", "grouped", is_flag=True, help="Only count the entries of each source and cause.")
@home_option
@json_option
@click.pass_context
def quarantine(
    context: click.Context,
    include_resolved: bool,
    source: str | None,
    cause: str | None,
    grouped: bool,
    home: Home,
    as_json: bool,
) -> None:
    """List the objects that were set aside, grouped by cause.

    \b
    Examples:
      rara quarantine
      rara quarantine --by-cause
      rara quarantine --cause encrypted
    """
    if context.invoked_subcommand:
        context.obj = home.root
        return
    entries = _entries(home, include_resolved, source, cause)
    groups: dict[tuple[str, str], list[Row]] = {}
    for entry in entries:
        groups.setdefault((entry["source"], entry["cause"]), []).append(entry)
    largest_first = sorted(groups.values(), key=len, reverse=True)
    counts = [
        {"source": own[0]["source"], "cause": own[0]["cause"], "entries": len(own), "example": own[0]["id"]}
        for own in largest_first
    ]
    if as_json:
        print_json(counts if grouped else entries)
    elif not entries:
        click.echo("No entry in quarantine matches." if source or cause else "Nothing is in quarantine.")
    elif grouped:
        print_table(list(counts[0]), [list(each.values()) for each in counts])
    else:
        for own in largest_first:
            _print_group(own, len(own) if cause else _ENTRIES_SHOWN)


def _entries(home: Home, include_resolved: bool, source: str | None, cause: str | None) -> list[Row]:
    """List the entries of a source whose cause holds a text. Letter case does not matter."""
    with home.database.connect() as connection:
        entries = quarantined.entries(connection, include_resolved=include_resolved)
        known = quarantined.sources(connection)
    if source is not None:
        known |= {each.name for each in that_are_on(home)}
        if source.lower() not in map(str.lower, known):
            raise UsageError(f"There is no source {source!r}. {suggest(source, known)}")
        entries = [entry for entry in entries if entry["source"].lower() == source.lower()]
    return [entry for entry in entries if (cause or "").strip().lower() in entry["cause"].lower()]


def _print_group(entries: list[Row], shown: int) -> None:
    cause = entries[0]["cause"]
    click.echo(f"{entries[0]['source']}: {cause} ({len(entries):,})\n")
    for entry in entries[:shown]:
        click.echo(f"{entry['id']}  {entry['source']}  {entry['state']}")
        print_fields({"reason": entry["reason"], "from": entry["origin"], "bytes": entry["path"]})
        click.echo()
    if len(entries) > shown:
        click.echo(f"... and {len(entries) - shown:,} more. --cause {cause!r} lists them all.\n")


@quarantine.command()
@click.argument("quarantine_id", metavar="ID")
@click.option(
    "--facility", metavar="PREFIX", help="FINRA's facility, for a file whose name does not tell it."
)
@home_option
@json_option
def retry(quarantine_id: str, facility: str | None, home: Home, as_json: bool) -> None:
    """Parse an object again, and fetch it again if it came from a provider.

    \b
    Example:
      rara quarantine retry 3f2a9c1b7d40
    """
    from rara_assets.cli.loading import report
    from rara_assets.orchestration.commands import retry_quarantined

    with TerminalReporter() as reporter:
        results = retry_quarantined(home, quarantine_id, {"facility": facility} if facility else {}, reporter)
    report(home, results, as_json)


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
