def test_one_scan_joins_and_leaves_the_key_out_of_the_history_and_the_referer(new_phone, server):
    server.new_match("Ana Ben")
    phone, referers = new_phone(), []
    phone.page.on("request", lambda sent: referers.append(sent.headers.get("referer", "")))
    phone.join().sees_score(Ana=0, Ben=0)
    history = phone.context.new_cdp_session(phone.page).send("Page.getNavigationHistory")["entries"]
    assert [url for url in (*referers, *(each["url"] for each in history)) if server.bearer in url] == []
    assert server.send("GET", "/phones")[1].count(b">Remove<") == 1
