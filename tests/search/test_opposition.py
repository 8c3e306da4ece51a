import pytest

from selfevolve.search.opposition import reverses

BAN = "Never run `make reset`."


@pytest.mark.parametrize(
    "later",
    [
        "`make reset` is fine now.",
        "`make reset` is allowed again.",
        "It is ok to run `make reset`.",
        "You may run `make reset` yourself.",
        "现在可以用 `make reset` 了",
    ],
)
def test_permission_reverses_a_ban(later):
    assert reverses(BAN, later)


@pytest.mark.parametrize(
    "later",
    [
        "`make reset` is not allowed.",
        "`make reset` is never fine.",
        "`make reset` isn't ok.",
        "You can't run `make reset`.",
        "You shouldn't run `make reset`.",
        "No `make reset`.",
        "No more `make reset`, please.",
        "Dont run `make reset`",
        "Run `make reset`? No.",
        "`make reset` is out.",
        "`make reset` is off.",
        "Without `make reset`.",
        "You cannot run `make reset`.",
        "You may not run `make reset`.",
        "You can never run `make reset` again.",
        "`make reset` is fine on a test database.",
        "现在不可以用 `make reset` 了",
    ],
)
def test_the_ban_in_other_words_or_an_exception_does_not(later):
    assert not reverses(BAN, later)
