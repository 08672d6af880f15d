"""One of the older server's bonds as one of ours. It kept only the latest scores, so earlier ones are worked out."""

from collections import Counter
from collections.abc import Iterator

from core.debate.angel_devil_bond import STREAK
from core.debate.bond_scores import Scores
from core.debate.debate import Settlement, WinnerSource
from core.debate.enums import Domain, Milestone, Verdict
from core.transfer.export_format import BondLine
from infra.older.row_pairing import Pair
from infra.older.rows import Row

_MOST_DEBATES = 10**9


def bond_from(name: tuple[str, Domain], state: Row, milestones: list[Row], pairs: list[Pair]) -> BondLine:
    """Its track record is left for the import to count from the debates."""
    winners = [pair.winner for pair in pairs if pair.winner]
    recent = state.one_of("recent_winner", Verdict)
    reached = ((row.one_of("milestone_key", Milestone), row.time("reached_at")) for row in milestones)
    return BondLine(
        session_id=name[0],
        domain=name[1],
        scores=_scores(state, Scores() if state else Scores().nudged(**_gains(pairs))),
        total=max(int(state.number("total_conflicts", _MOST_DEBATES) or 0), len(winners)),
        verdicts=(recent,) if recent and winners[-1:] != [recent] else tuple(winners[-STREAK:]),
        milestones=tuple({milestone: at for milestone, at in reached if milestone}.items()),
    )


def settlements(bond: BondLine, pairs: list[Pair]) -> Iterator[Settlement | None]:
    """One for each pair, played forward from the scores that lead to the bond's. None for the open debate."""
    gains, final = _gains(pairs), dict(bond.scores)
    scores = Scores(**{name: round(min(final[name], max(new, final[name] - gains[name])), 4) for name, new in Scores()})
    first = bond.total - sum(pair.winner is not None for pair in pairs) + 1
    for number, pair in enumerate(pairs, first):
        if pair.winner is None:
            yield None
            continue
        before, scores = scores, scores.after(pair.winner, role_reversal=pair.is_role_reversal)
        # Without its summary the verdict is lost, and the likely winner stands in.
        source = WinnerSource.FALLBACK if pair.summary is None else WinnerSource.JUDGED
        yield Settlement(
            at=pair.at, number=number, winner=pair.winner, source=source, turns_performed=0, before=before, after=scores
        )


def _scores(state: Row, otherwise: Scores) -> Scores:
    stated = {name: state.number(name, 1) for name in Scores.model_fields}
    return otherwise.but(**{name: round(float(value), 4) for name, value in stated.items() if value is not None})


def _gains(pairs: list[Pair]) -> dict[str, float]:
    """How far these verdicts move each score, were there no ceiling."""
    gains = dict.fromkeys(Scores.model_fields, 0.0)
    for (winner, is_role_reversal), count in Counter((it.winner, it.is_role_reversal) for it in pairs).items():
        after = Scores().after(winner, role_reversal=is_role_reversal) if winner else Scores()
        for name, step in after.since(Scores()).items():
            gains[name] += count * step
    return gains
