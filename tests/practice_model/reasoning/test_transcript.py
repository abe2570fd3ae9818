from tests.practice_model.reasoning import transcript


def test_the_lessons_requests_get_their_recorded_replies():
    """A request that a lesson's edit changed is passed over, until many are."""
    recorded, now = transcript.load(), transcript.record()
    shared = [key for key in now if key in recorded]
    assert [now[key] for key in shared] == [recorded[key] for key in shared], transcript.__doc__
    assert len(shared) > len(now) / 2, transcript.__doc__
