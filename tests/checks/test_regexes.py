from selfevolve.checks.regexes import Regexes

ENDLESS = "(a+)+$"
TRAP = "a" * 80 + "!"


def test_a_search_goes_on_after_a_pattern_was_given_up():
    regexes = Regexes(seconds=60)
    assert regexes.first_match(ENDLESS, [], [TRAP]) is None
    assert regexes.first_match("中.文", [], ["a", "中 文"]) == "中 文"
    regexes.close()
    assert regexes.too_slow == {ENDLESS}


def test_slow_patterns_share_one_budget():
    regexes = Regexes(seconds=0.1)
    for number in range(200):
        regexes.first_match(f"{ENDLESS}|x{number}", [], [TRAP])
    regexes.close()
    assert len(regexes.too_slow) == 1
