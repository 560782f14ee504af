"""The commands that show and switch sources."""

import click

from rara_assets.cli.options import home_option, json_option
from rara_assets.cli.output import as_text, print_json, print_table
from rara_assets.contracts.documents import SourceState
from rara_assets.database.connections import Row
from rara_assets.datasets import document_sources
from rara_assets.datasets.summaries import source_states
from rara_assets.home import Home
from rara_assets.providers.registry import provider_names
from rara_assets.runs import marks


@click.group()
@home_option
@click.pass_context
def source(context: click.Context, home: Home) -> None:
    """List, enable or disable sources.

    \b
    Example:
      rara source disable handbook
    """
    context.obj = home.root


@source.command("list")
@home_option
@json_option
def list_(home: Home, as_json: bool) -> None:
    """Show each source's state.

    \b
    Example:
      rara source list --json
    """
    with home.database.connect() as connection:
        sources = source_states(home, connection)
    sources += [_provider_state(home, name) for name in home.settings.providers]
    if as_json:
        print_json(sources)
        return
    if not sources:
        click.echo("There is no source. Add a [documents.NAME] table to rara.toml, or a provider's.")
        return
    print_table(
        ["source", "connector", "state", "version", "documents", "unpublished pages"],
        (
            [
                each["source"] + ("" if each["on"] else " (off)"),
                each["connector"],
                each["state"] + (", then disabled" if each["disable_requested"] else ""),
                *(each[name] for name in ("version", "documents", "unpublished_pages")),
            ]
            for each in sources
        ),
    )
    for each in sources:
        if each["error"]:
            click.echo(f"\n{each['source']}: {as_text(each['error'])}")


def _provider_state(home: Home, name: str) -> Row:
    state = SourceState.DISABLED if marks.is_provider_disabled(home, name) else "enabled"
    of_documents = dict.fromkeys(("connector", "version", "documents", "unpublished_pages", "error"))
    return {"source": name, "on": True, "state": state, "disable_requested": False, **of_documents}


@source.command()
@click.argument("name")
@home_option
def enable(name: str, home: Home) -> None:
    """Let a disabled source sync again.

    \b
    Example:
      rara source enable handbook
    """
    click.echo(f"{name} is {_switch(home, name, enabled=True)}.")


@source.command()
@click.argument("name")
@home_option
def disable(name: str, home: Home) -> None:
    """Stop syncing a source. Its data stays readable.

    \b
    Example:
      rara source disable handbook
    """
    if _switch(home, name, enabled=False) == SourceState.SYNCING:
        click.echo(f"{name} is syncing, and will be disabled when that ends.")
    else:
        click.echo(f"{name} is disabled.")


def _switch(home: Home, name: str, *, enabled: bool) -> str:
    home.require_on(name)
    if name in provider_names():
        marks.set_provider_enabled(home, name, enabled)
        return "enabled" if enabled else SourceState.DISABLED
    with home.database.connect() as connection:
        return document_sources.set_enabled(connection, name, enabled).state
