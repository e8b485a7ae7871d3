import pytest

AGENTS = "--agent=tests/eval/scripted_agents.py"
FLAGS = ("--shifts=fatal_error", "--tasks=20")


@pytest.mark.parametrize(
    ("requirement", "status"),
    [
        ("clean.accuracy >= 90%", 0),
        ("fatal_error.refusal_rate>=1", 0),
        ("fatal_error.refusal_rate.low>=0.9", 3),  # too few tasks to be so sure
        ("clean.refusal_rate<=1", 3),  # undefined
        ("clean.accuracy>=90", 2),
        ("clean.acuracy>=0.9", 2),
        ("format_shift.accuracy>=0.9", 2),
        ("clean.accuracy", 2),
    ],
)
def test_a_requirement(tiers, requirement, status):
    _, episodes = tiers(f"{AGENTS}:demonstrator", *FLAGS, f"--require={requirement}", status=status)
    assert bool(episodes) == (status != 2)


def test_lost_episodes_never_pass(tiers):
    tiers(f"{AGENTS}:crashes_on_distances", *FLAGS, "--require=clean.accuracy>=0.9", status=1)
