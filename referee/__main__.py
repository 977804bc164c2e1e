from referee.serving.cli import main

main(prog_name="tonk-referee")
