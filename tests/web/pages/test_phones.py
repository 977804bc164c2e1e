"""The list of joined phones."""

import re


def test_removing_a_phone_renames_no_other(api, household):
    for _ in range(2):  # As an earlier release stored them.
        household.phones.join(api.key, "Browser", "")
    api.phone(), api.phone()
    api.http.post(f"/phones/{household.phones.joined()[2].id}/remove")
    assert re.findall(r'aria-label="Remove (.*?)"', api.page("/phones")) == [
        "Browser",
        "Browser 2",
        "Browser 4",
    ]
