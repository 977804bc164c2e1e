from referee.cli import main

main(prog_name="tonk-referee")
