from rara_assets.cli import main

main(prog_name="rara")
