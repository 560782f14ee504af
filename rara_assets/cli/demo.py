"""Runs `rara demo`, which shows the whole product offline on synthetic data."""

import os
import shlex
import shutil
import sys
from pathlib import Path

import click

from rara_assets.contracts.errors import TerminalError, UsageError
from rara_assets.contracts.paths import DEMO_MARK
from rara_assets.database.cluster import PrivateCluster
from rara_assets.home import Home
from rara_assets.testing.demo import Tour, tour


@click.command()
@click.option(
    "--home", "folder", metavar="FOLDER", help="Where the demo makes its home.  [default: rara-demo]"
)
@click.pass_context
def demo(context: click.Context, folder: str | None) -> None:
    """See RARA at work: offline, with no keys, on synthetic data.

    It makes a home of its own, and starts it afresh each time.

    \b
    Example:
      rara demo
    """
    home = Home(folder or context.obj or "rara-demo")
    _start_afresh(home)
    program = _program()
    shown_home = min(str(home.root), os.path.relpath(home.root), key=len)

    def rara(*arguments: str, exit_code: int = 0) -> None:
        click.secho(f"$ rara {shlex.join(arguments)}", bold=True)
        root = context.find_root().command
        if (
            root.main(["--home", str(home.root), *arguments], "rara", standalone_mode=False) or 0
        ) != exit_code:
            raise TerminalError(
                "The demo stopped, because that command did not end as it should. "
                f"`rara failures --home {shlex.quote(shown_home)}` shows the cause."
            )

    def say(text: str) -> None:
        click.secho(f"\n{text}", fg="cyan")

    say(f"This demo runs in {shown_home}. All its data is SYNTHETIC, from stand-in servers on this machine.")
    suggestions = tour(Tour(home.root, say, rara))
    say("What to try next:")
    for arguments, purpose in suggestions:
        click.echo(f"  # {purpose}\n  {program} --home {shlex.quote(shown_home)} {shlex.join(arguments)}")
    click.echo(f"  # real data; FINRA needs no key\n  {program} init && {program} sync finra")


def _start_afresh(home: Home) -> None:
    if (home.root / DEMO_MARK).exists():
        PrivateCluster(home.state_folder).destroy()
        for made in (home.root / "data", home.state_folder):
            shutil.rmtree(made, ignore_errors=True)
    elif home.root.exists() and any(home.root.iterdir()):
        raise UsageError(
            f"{home.root} is not empty, and is not a demo's home. Name a new folder with --home."
        )
    home.root.mkdir(parents=True, exist_ok=True)


def _program() -> str:
    """Return the command that runs this installation of RARA."""
    script = Path(sys.executable).with_name("rara")
    on_path = shutil.which("rara")
    if not script.exists() or (on_path and script.samefile(on_path)):
        return "rara"
    return shlex.quote(min(str(script), os.path.relpath(script), key=len))
