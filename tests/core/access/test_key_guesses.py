import pytest

from core.access.ip_addresses import bucket_of
from core.access.key_guesses import guess
from core.access.secret_making import sha256
from core.refusal import Refusal
from core.store import Conflict

HASH = sha256("right")


def test_a_right_guess_cannot_slip_past_wrong_ones_that_were_sent_with_it(world):
    overtaken = world.engine.work()
    assert guess(overtaken, "00", "right", HASH)
    for _ in range(5):
        world.engine.run(guess, "00", "wrong", HASH)
    with pytest.raises(Conflict):
        overtaken.commit()
    with pytest.raises(Refusal, match="Wait a minute"):
        world.engine.run(guess, "00", "right", HASH)


def test_an_address_counts_as_one_however_it_is_written():
    assert bucket_of("::ffff:192.0.2.7") == bucket_of("192.0.2.7") != bucket_of("192.0.2.8")
    assert bucket_of("") == bucket_of("a socket")
