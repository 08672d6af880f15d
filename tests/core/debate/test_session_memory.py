from core.debate.enums import Domain
from core.debate.index_records import HISTORY
from core.debate.session_memory import Session


async def test_a_debate_forgotten_while_its_history_is_being_read_is_passed_over(world, assistant):
    first, second, third = [(await assistant.settle(f"Buy boat {number}?"))["conflictId"] for number in range(3)]
    oldest = Session.named(world.engine.work(), "default").shelved(HISTORY, Domain.GENERAL, 3, newest=False)
    assert next(oldest).id == first
    await assistant.call("forget_debate", conflictId=second, confirm=True)
    assert [debate.id for debate in oldest] == [third]
