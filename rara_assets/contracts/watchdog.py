from rara_assets.runs.watchdog import *  # noqa: F403
