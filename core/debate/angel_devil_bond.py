"""Angel's and Devil's standing with each other in one session and domain."""

from core.debate import keys
from core.debate.bond_scores import Scores
from core.debate.debate import Settlement, Summary, WinnerSource
from core.debate.enums import Domain, Milestone, Verdict
from core.debate.history_cap import Shelf
from core.store import Due, Key, Queue
from core.unit_of_work import Stored

STREAK = 5


class Bond(Stored):
    session_id: str
    domain: Domain
    scores: Scores = Scores()
    total: int = 0
    verdicts: tuple[Verdict, ...] = ()  # the last STREAK of them, oldest first
    milestones: tuple[tuple[Milestone, int], ...] = ()  # each with the time it was reached

    memory: tuple[Summary, ...] = ()  # newest first
    history: Shelf = Shelf()
    pinned: int = 0
    logged: int = 0  # how many of the pinned had no debate

    @property
    def key(self) -> Key:
        return Key(keys.partition(self.session_id), keys.BOND + self.domain)

    @property
    def due(self) -> Due | None:
        return Due(Queue.HISTORY, -self.history.count) if self.history.count else None

    @property
    def recent_winner(self) -> Verdict | None:
        return self.verdicts[-1] if self.verdicts else None

    def settled(
        self, winner: Verdict, source: WinnerSource, *, role_reversal: bool, turns: int, now: int
    ) -> tuple["Bond", Settlement]:
        bond = self.but(
            scores=self.scores.after(winner, role_reversal=role_reversal),
            total=self.total + 1,
            verdicts=(*self.verdicts, winner)[-STREAK:],
        )._with_milestones(now)
        return bond, Settlement(
            at=now,
            number=bond.total,
            winner=winner,
            source=source,
            turns_performed=turns,
            before=self.scores,
            after=bond.scores,
            milestones=tuple(milestone for milestone, _ in bond.milestones[len(self.milestones) :]),
        )

    def unscored(self, *, turns: int, now: int) -> Settlement:
        return Settlement(
            at=now,
            number=self.total,
            winner=None,
            source=None,
            turns_performed=turns,
            before=self.scores,
            after=self.scores,
            last_winner=self.recent_winner,
        )

    def corrected(
        self, settlement: Settlement, winner: Verdict, *, role_reversal: bool, now: int
    ) -> tuple["Bond", Settlement]:
        """Take back what the wrong verdict really moved and earned, and do what the right one would have."""
        after = settlement.before.after(winner, role_reversal=role_reversal)
        first = self.total - len(self.verdicts) + 1
        verdicts = (winner if number == settlement.number else old for number, old in enumerate(self.verdicts, first))
        in_doubt = set(settlement.milestones) - {Milestone.CONFLICTS_10}
        bond = self.but(
            scores=self.scores.nudged(**after.since(settlement.after)),
            verdicts=tuple(verdicts),
            milestones=tuple(reached for reached in self.milestones if reached[0] not in in_doubt),
        )._with_milestones(now)
        others = dict(self.milestones).keys() - set(settlement.milestones)
        earned = tuple(milestone for milestone, _ in bond.milestones if milestone not in others)
        return bond, settlement.but(winner=winner, source=WinnerSource.JUDGED, after=after, milestones=earned)

    def _with_milestones(self, now: int) -> "Bond":
        earned = {
            Milestone.HIGH_COOPERATION: self.scores.cooperation >= 0.9,
            Milestone.ANGEL_STREAK_5: self.verdicts.count(Verdict.ANGEL) == STREAK,
            Milestone.DEVIL_STREAK_5: self.verdicts.count(Verdict.DEVIL) == STREAK,
            Milestone.CONFLICTS_10: self.total >= 10,
        }
        held = dict(self.milestones)
        new = ((milestone, now) for milestone, reached in earned.items() if reached and milestone not in held)
        return self.but(milestones=(*self.milestones, *new))
