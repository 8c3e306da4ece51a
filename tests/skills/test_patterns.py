from selfevolve.skills.episodes import WINDOW, Episode, Step
from selfevolve.skills.patterns import find_patterns


def episode(status="success", *steps, **more):
    steps = [Step(**step) if isinstance(step, dict) else Step(step) for step in steps]
    return Episode(**{"id": "e", "type": "deploy", "status": status, "steps": steps, **more})


def pattern(*episodes):
    (found,) = find_patterns(episodes)
    return found.as_json()


def test_support_accumulates_and_three_successes_qualify():
    found = [pattern(*[episode()] * count) for count in (1, 2, 3)]
    assert [(one["support"], one["qualifies"]) for one in found] == [(1, False), (2, False), (3, True)]


def test_the_success_rate_must_reach_sixty_percent_and_partial_is_no_success():
    assert not pattern(episode(), episode("failure"), episode("partial"))["qualifies"]
    assert pattern(*[episode()] * 3, *[episode("failure")] * 2)["qualifies"]


def test_old_success_wears_off():
    found = pattern(*[episode()] * 100, *[episode("failure")] * (WINDOW // 2))
    assert (found["support"], found["success_rate"], found["qualifies"]) == (WINDOW, 0.5, False)


def test_only_steps_that_successes_share_are_common_and_they_keep_their_order():
    found = pattern(
        episode("success", "pytest tests/a.py -q", "edit", "build 1.2", "pytest tests/a.py -q", "push"),
        episode("success", "read the docs", "build 1.3", "pytest tests/b.py", "push"),
        episode("success", "build 1.4", "pytest tests/a.py -q", "push", "celebrate"),
        episode("failure", "read the docs", "celebrate"),
    )
    assert found["steps"] == ["build 1.2", "pytest tests/a.py -q", "push"]


def test_recurring_failures_come_from_every_episode_and_count_each_once():
    def timeout(seconds):
        return {"action": "upload", "error": f"timed out after {seconds}s"}

    once = {"action": "build", "error": "disk full"}
    found = pattern(episode("success", once, once), episode("failure", timeout(30)), episode("success", timeout(45)))
    assert [(one["action"], one["episodes"]) for one in found["failures"]] == [("upload", 2)]


def test_episodes_without_labels_form_no_pattern_and_scopes_do_not_mix():
    assert find_patterns([episode(type="")] * 3) == []
    assert len(find_patterns([episode(), episode(scope="/work/shop")])) == 2
