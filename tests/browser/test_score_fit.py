from support.offline import disconnect


def test_six_tiles_fit_under_both_the_status_bar_and_the_notice_of_another_game(phone, server):
    older = server.new_match("Ana Ben Cy Dee Eli Flo")
    server.new_match("Ana Ben Cy Dee Eli Flo", target=7)
    phone.open_match(older).sees("Your table started a new game")
    disconnect(phone)
    assert phone.sees("Can't reach the laptop").fits_one_screen()
