"""An undo of a hand that the server already has, tapped with no signal."""


def test_the_offline_score_names_no_winner_while_an_undo_is_waiting(at_table):
    phone = at_table("Ana Ben", "Ana wins drop", target=2)
    phone.context.set_offline(True)
    phone.tap("Undo").sees("Unsent").tap("Ana").tap("Dropped lowest")
    phone.sees("“Undo” is waiting too, and these scores do not include it.").does_not_see("reached 2")
    phone.context.set_offline(False)
    phone.does_not_see("Not sent yet").sees_score(Ana=1)
