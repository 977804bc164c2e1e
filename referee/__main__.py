from referee.server.cli import main

main(prog_name="tonk-referee")
