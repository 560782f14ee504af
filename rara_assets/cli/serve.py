"""The command that a container or a systemd unit runs."""

import click

from rara_assets.cli.options import home_option
from rara_assets.home import Home


@click.command()
@click.argument("service", type=click.Choice(["webserver", "daemon", "worker"]))
@click.option("--check", is_flag=True, help="Start nothing, and exit 0 if the service is alive.")
@click.option(
    "--host",
    default="127.0.0.1",
    envvar="RARA_UI_HOST",
    show_default=True,
    show_envvar=True,
    help="Where the web server listens. It asks for no login.",
)
@click.option(
    "--port",
    default=3000,
    envvar="RARA_UI_PORT",
    type=click.IntRange(1, 65535),
    show_default=True,
    show_envvar=True,
    help="The web server's port.",
)
@click.option(
    "--name",
    default="rara",
    envvar="RARA_WORKER_NAME",
    show_envvar=True,
    help="Tells the workers of one machine apart.",
)
@home_option
def serve(service: str, check: bool, host: str, port: int, name: str, home: Home) -> None:
    """Run one service in the foreground, under your own supervisor.

    \b
    Example:
      rara serve daemon
    """
    from rara_assets.orchestration import single_services

    (single_services.check if check else single_services.become)(home, service, host, port, name)
