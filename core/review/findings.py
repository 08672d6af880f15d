"""Where a review stands. It is worked out from the log and the files, so no finding is stored a second time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum

from core.arena import repository
from core.arena.records import Entry
from core.arena.room import Room
from core.base_model import Model
from core.review.files import LeftOut, RoomFiles
from core.review.findings_block import Cast, Choice, Raised, Severity, read_block
from core.review.quotes import QuoteFinder
from core.unit_of_work import Work


class FindingStatus(StrEnum):
    AGREED = "agreed"
    DISPUTED = "disputed"
    OPEN = "open"
    WITHDRAWN = "withdrawn"


class Vote(Model):
    """The raiser's own is its answer to a dispute, or its withdrawal."""

    agent: str
    vote: Choice
    reason: str
    entry_id: int


class Duplicate(Model):
    id: str
    raised_by: str
    claim: str


class Finding(Raised):
    id: str
    status: FindingStatus = FindingStatus.OPEN
    quote_found: bool
    raised_by: str
    entry_id: int
    votes: tuple[Vote, ...] = ()  # each agent's latest
    merged: tuple[Duplicate, ...] = ()
    awaits_votes: tuple[str, ...] = ()  # from these agents
    awaits_answer: bool = False  # from the raiser, to a dispute


class Review(Model):
    room_id: str
    topic: str
    agents: tuple[str, ...]
    findings: tuple[Finding, ...]  # in the report's order: by status, then severity, then id
    left_out: tuple[LeftOut, ...] = ()
    unreadable: tuple[str, ...] = ()  # agents whose latest block could not be read
    reported: tuple[str, ...] = ()  # agents who have given a block that could

    def with_status(self, status: FindingStatus) -> list[Finding]:
        return [it for it in self.findings if it.status is status]

    def to_vote_on(self, name: str) -> list[Finding]:
        return [it for it in self.findings if name in it.awaits_votes]

    def to_answer(self, name: str) -> list[Finding]:
        return [it for it in self.findings if it.awaits_answer and it.raised_by == name]

    def awaits(self, name: str) -> bool:
        return bool(self.to_vote_on(name) or self.to_answer(name))

    @property
    def is_settled(self) -> bool:
        return not any(map(self.awaits, self.agents))

    def fails(self, threshold: Severity) -> bool:
        agreed = self.with_status(FindingStatus.AGREED)
        return any(it.quote_found and it.severity.rank <= threshold.rank for it in agreed)


def review_of(work: Work, room: Room, entries: Iterable[Entry] | None = None) -> Review:
    """Pass the whole log as `entries` if it has been read already."""
    files = RoomFiles(work, room.id)
    tally = _Tally(room.names, QuoteFinder(files))
    for entry in repository.entries(work, room) if entries is None else entries:
        if entry.author in room.names:
            tally.add(entry)
    order = list(FindingStatus)
    return Review(
        room_id=room.id,
        topic=room.topic,
        agents=room.names,
        findings=tuple(sorted(tally.findings(), key=lambda it: (order.index(it.status), it.severity.rank))),
        left_out=files.index.left_out,
        unreadable=tuple(name for name in room.names if name in tally.unreadable),
        reported=tuple(name for name in room.names if name in tally.reported),
    )


@dataclass
class _Tally:
    agents: tuple[str, ...]
    quotes: QuoteFinder
    unreadable: set[str] = field(default_factory=set)
    reported: set[str] = field(default_factory=set)
    _raised: dict[str, Finding] = field(default_factory=dict)
    _ids: dict[tuple[str, str, str], list[str]] = field(default_factory=dict)  # by raiser, file and claim
    _votes: dict[str, dict[str, Vote]] = field(default_factory=dict)  # by finding, then agent
    _same: list[tuple[str, str]] = field(default_factory=list)
    _last_spoke: dict[str, int] = field(default_factory=dict)

    def add(self, entry: Entry) -> None:
        block = read_block(entry.content)
        if block.problem:
            self.unreadable.add(entry.author)
        else:
            self._last_spoke[entry.author] = entry.id
            if block.is_present:
                self.unreadable.discard(entry.author)
                self.reported.add(entry.author)
        for raised in block.findings:
            self._raise(raised, entry)
        # The writer of a blind opening has seen no ids, so any that it uses are its own invention.
        for cast in () if entry.is_opening else block.votes:
            if cast.id in self._raised:
                self._cast(cast, entry)

    def findings(self) -> list[Finding]:
        groups = self._groups()
        return [self._judged(group) for finding_id, group in groups.items() if group[0] == finding_id]

    def _raise(self, raised: Raised, entry: Entry) -> None:
        place = self.quotes.find(raised.file, raised.quote, raised.line)
        finding = Finding(
            **dict(raised) | (place._asdict() if place else {}),
            id=f"F{len(self._raised) + 1}",
            quote_found=place is not None,
            raised_by=entry.author,
            entry_id=entry.id,
        )
        alike = self._ids.setdefault((entry.author, finding.file, " ".join(finding.claim.lower().split())), [])
        # Models repeat their findings in later turns. A repeat is no new finding, but may mend a wrong quote.
        for earlier in (self._raised[it] for it in alike):
            if place and not earlier.quote_found and earlier.entry_id != entry.id:
                self._raised[earlier.id] = earlier.but(quote=finding.quote, line=finding.line, quote_found=True)
                return
            if earlier.line == finding.line:
                return
        alike.append(finding.id)
        self._raised[finding.id] = finding
        self._votes[finding.id] = {}

    def _cast(self, cast: Cast, entry: Entry) -> None:
        vote = Vote(agent=entry.author, vote=cast.choice, reason=cast.reason, entry_id=entry.id)
        if cast.choice is Choice.SAME:
            if cast.same_as in self._raised and (cast.id, cast.same_as) not in self._same:
                self._same.append((cast.id, cast.same_as))
        elif cast.choice is Choice.WITHDRAW:
            for member in self._groups()[cast.id]:
                if self._raised[member].raised_by == entry.author:
                    self._votes[member][entry.author] = vote
        elif self._raised[cast.id].raised_by == entry.author:
            # A raiser's "dispute" is aimed at the objection.
            self._votes[cast.id][entry.author] = vote.but(vote=Choice.AGREE)
        else:
            self._votes[cast.id][entry.author] = vote

    def _groups(self) -> dict[str, list[str]]:
        """For each finding, those that are merged with it. The one that stands for them all comes first."""
        groups = {finding_id: [finding_id] for finding_id in self._raised}
        for duplicate, original in self._same:
            kept, merged = groups[original], groups[duplicate]
            if kept is not merged and self._may_merge(kept, merged) and self._may_merge(merged, kept):
                kept.extend(merged)
                groups.update(dict.fromkeys(merged, kept))
        return groups

    def _may_merge(self, group: list[str], other: list[str]) -> bool:
        """Two findings are not the same if the raiser of one disputes the other, or has withdrawn its own."""
        raisers = {self._raised[it].raised_by for it in other}
        return not any(
            vote.vote is Choice.WITHDRAW or (vote.vote is Choice.DISPUTE and vote.agent in raisers)
            for member in group
            for vote in self._votes[member].values()
        )

    def _judged(self, group: list[str]) -> Finding:
        first, *duplicates = members = [self._raised[it] for it in group]
        votes = self._votes_on(members)
        answer = votes.get(first.raised_by)
        disputes = [it.entry_id for it in votes.values() if it.vote is Choice.DISPUTE]
        missing = tuple(name for name in self.agents if name != first.raised_by and name not in votes)
        if answer and answer.vote is Choice.WITHDRAW:
            status, missing, disputes = FindingStatus.WITHDRAWN, (), []
        elif disputes:
            status = FindingStatus.DISPUTED
        else:
            status = FindingStatus.OPEN if missing else FindingStatus.AGREED
        located = next((it for it in members if it.quote_found), first)
        return first.but(
            file=located.file,
            line=located.line,
            quote=located.quote,
            quote_found=located.quote_found,
            severity=min(
                (it.severity for it in members if it.quote_found or not located.quote_found), key=lambda it: it.rank
            ),
            status=status,
            votes=tuple(votes[name] for name in self.agents if name in votes),
            merged=tuple(Duplicate(id=it.id, raised_by=it.raised_by, claim=it.claim) for it in duplicates),
            awaits_votes=missing,
            awaits_answer=max(disputes, default=0) > self._last_spoke.get(first.raised_by, 0),
        )

    def _votes_on(self, members: list[Finding]) -> dict[str, Vote]:
        """Each agent's latest vote on any of them, a dispute winning a tie. To raise a duplicate is to agree."""
        votes = [
            Vote(agent=it.raised_by, vote=Choice.AGREE, reason=f"Raised it too, as {it.id}.", entry_id=it.entry_id)
            for it in members
            if it.raised_by != members[0].raised_by
        ]
        votes += [vote for it in members for vote in self._votes[it.id].values()]
        return {it.agent: it for it in sorted(votes, key=lambda it: (it.entry_id, it.vote is Choice.DISPUTE))}
