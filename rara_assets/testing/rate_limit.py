"""The request limit that a stand-in enforces."""

from dataclasses import dataclass

from rara_assets.testing.server import Request


@dataclass
class RateLimit:
    """At most `requests` in any span of `seconds`, over all connections. Refused requests count too."""

    requests: int
    seconds: float
    exceeded: int = 0  # requests that went over

    def remaining(self, log: list[Request]) -> int:
        """What the log's last request leaves of the allowance; below zero if it went over."""
        since = log[-1].arrived_at - self.seconds
        left = self.requests - sum(request.arrived_at > since for request in log[-self.requests - 1 :])
        self.exceeded += left < 0
        return left
