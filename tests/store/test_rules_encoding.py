from referee.rules.model.house_rules import HouseRules
from referee.store import codec


def test_rules_that_were_stored_without_a_setting_are_written_with_its_default():
    decoded = codec.decode('{"target": 3}', HouseRules)
    assert codec.encode(decoded) == codec.encode(HouseRules(target=3))
