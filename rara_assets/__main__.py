from rara_assets.cli import run

run()
