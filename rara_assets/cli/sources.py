"""The commands that show and switch sources."""

import click

from rara_assets import sources
from rara_assets.cli.options import home_option, json_option
from rara_assets.cli.output import as_text, print_json, print_table
from rara_assets.contracts.documents import SourceState
from rara_assets.home import Home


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
        sources.reap(connection)
        states = [each.state(connection) for each in sources.switchable(home, connection)]
    if as_json:
        print_json(states)
        return
    if not states:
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
            for each in states
        ),
    )
    for each in states:
        if each["error"]:
            click.echo(f"\n{each['source']}: {as_text(each['error'])}")


@source.command()
@click.argument("name")
@home_option
def enable(name: str, home: Home) -> None:
    """Let a disabled source sync again.

    \b
    Example:
      rara source enable handbook
    """
    click.echo(f"{name} is {sources.require_on(home, name).set_enabled(True)}.")


@source.command()
@click.argument("name")
@home_option
def disable(name: str, home: Home) -> None:
    """Stop syncing a source. Its data stays readable.

    \b
    Example:
      rara source disable handbook
    """
    if sources.require_on(home, name).set_enabled(False) == SourceState.SYNCING:
        click.echo(f"{name} is syncing, and will be disabled when that ends.")
    else:
        click.echo(f"{name} is disabled.")
