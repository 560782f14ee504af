from collections.abc import Callable


class Reporter:
    """Hears of a run's log and progress, from any of its threads. This one keeps quiet."""

    def log(self, level: str, message: str) -> None:
        pass

    def progress(self, description: str, total: int | None) -> Callable[[int], None]:
        """Announce work, or more of it. The result is called with each amount that is done."""
        return lambda amount: None
