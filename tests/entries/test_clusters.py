import pytest

from selfevolve.entries.clusters import find_clusters
from selfevolve.store.entry import Entry

STEPS = ["Run the migrations first.", "Tag the image with the commit.", "Watch the health probe for a minute."]


def errors(actions, **shared):
    facts = {"kind": "error", "area": "infra", "summary": "The nightly staging deploy stopped.", **shared}
    return [Entry.from_facts({**facts, "action": action, "tag": str(at)}) for at, action in enumerate(actions)]


def test_related_lessons_with_steps_of_their_own_are_a_cluster():
    assert [len(cluster) for cluster in find_clusters(errors(STEPS))] == [3]


@pytest.mark.parametrize(
    "entries",
    [
        errors(["Retry the deploy.", "Wait, then retry the deploy.", "Retry the deploy once more."]),
        errors(["稍后重试部署。", "先等一下，再重试部署。", "直接重试部署。"]),
        errors([STEPS[0], STEPS[0], STEPS[1]]),
        errors(STEPS, key="deploy.stop"),
        errors(STEPS, title="nightly_deploy"),
    ],
)
def test_one_lesson_said_three_ways_is_none(entries):
    assert find_clusters(entries) == []
