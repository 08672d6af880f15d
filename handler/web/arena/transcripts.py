"""A room's log as a file. Its pages are pieces of one document, to be joined end to end."""

import json
from typing import Protocol

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from core.arena import moderator_view
from core.arena.records import About, Entry, Notice
from core.arena.room import DRAW, SYSTEM, USER, Room, Status
from core.clock import moment
from core.review import report
from core.review.findings import Review
from core.text.markdown_escaping import literal, quoted
from handler.tools import room_views
from handler.web.arena.shared_by_pages import AREA, number_in
from handler.web.pages.downloads import PAGE_BYTES, download
from handler.web.pages.rendering import services_of
from handler.web.pages.translation import Words
from handler.web.signin.page_access import moderator_only


class Format(Protocol):
    media_type: str
    ending: str

    def opening(self, room: Room, about: About, t: Words, review: Review | None = None) -> str: ...

    def entry(self, entry: Entry, t: Words) -> str: ...


class AsJson:
    media_type = "application/json"
    ending = "\n]}\n"

    def opening(self, room: Room, about: About, t: Words, review: Review | None = None) -> str:
        facts = {
            "session_id": room.id,
            "topic": room.topic,
            "description": about.description,
            "agents": room.names,
            "status": room.status,
            "created_at": _iso(room.created_at),
            "winner": room.winner,
            "conclusion": about.conclusion,
            "held_messages_omitted": room.held,
        } | (report.as_data(review) if review else {})
        return json.dumps(facts, ensure_ascii=False).removesuffix("}") + ', "messages": ['

    def entry(self, entry: Entry, t: Words) -> str:
        fields = room_views.entry(entry) | {"created_at": _iso(entry.at)}
        if entry.notice is Notice.COMPLETED:
            fields |= {"winner": entry.subject, "conclusion": entry.remark}
        return ("\n" if entry.id == 1 else ",\n") + json.dumps(fields, ensure_ascii=False)


class AsMarkdown:
    media_type = "text/markdown"
    ending = ""

    def opening(self, room: Room, about: About, t: Words, review: Review | None = None) -> str:
        names, status = " · ".join(map(literal, room.names)), t(f"status.{room.status}")
        blocks = [f"# {literal(room.topic)}", f"{status}: {names}"]
        if about.description:
            blocks.append(quoted(about.description))
        if room.held:
            blocks.append(f"*{t('download.omits', count=room.held)}*")
        if room.status is Status.COMPLETED:
            if room.winner:
                blocks.append(f"**{_verdict(room.winner, t)}**")
            if about.conclusion:
                blocks += [f"## {t('field.conclusion')}", quoted(about.conclusion)]
        if review:
            blocks.append(report.as_markdown(review.but(topic=t("report.title")), level=2).rstrip())
        return "\n\n".join(blocks) + "\n"

    def entry(self, entry: Entry, t: Words) -> str:
        entry = entry.as_spoken
        if entry.notice is Notice.COMPLETED and entry.subject:
            line, text = f"*{t('notice.completed')} · {_verdict(entry.subject, t)}*", entry.remark
        elif entry.author == SYSTEM:
            subject = t("moderator") if entry.subject == USER else literal(entry.subject or "")
            line, text = f"*{t(f'notice.{entry.notice}', name=subject)}*", entry.remark
        else:
            author = t("moderator") if entry.author == USER else literal(entry.author)
            line, text = f"## {author} · {moment(entry.at):%Y-%m-%d %H:%M} UTC", entry.content
            if entry.notice:
                line += f" · {t('list.asks_to_end')}"
        return f"\n{line}\n" + (f"\n{quoted(text)}\n" if text else "")


_FORMATS: dict[str, Format] = {"md": AsMarkdown(), "json": AsJson()}


@moderator_only
async def transcript(request: Request) -> Response:
    if request.path_params["suffix"] not in _FORMATS:
        raise HTTPException(404)
    after = number_in(request, "after")
    read = await services_of(request).run(moderator_view.transcript, request.path_params["room_id"], after, PAGE_BYTES)
    return await run_in_threadpool(_page, request.path_params["suffix"], AREA.words(request), after, read)


@moderator_only
async def review_report(request: Request) -> Response:
    suffix = request.path_params["suffix"]
    review = await services_of(request).run(moderator_view.report, request.path_params["room_id"])
    if review is None or suffix not in _FORMATS:
        raise HTTPException(404)
    if suffix == "json":
        text = json.dumps(report.as_data(review), ensure_ascii=False, indent=2) + "\n"
    else:
        text = report.as_markdown(review)
    return download(text, f"review-{review.room_id}.{suffix}", _FORMATS[suffix].media_type, None)


def _page(suffix: str, words: Words, after: int, read: moderator_view.Transcript) -> Response:
    form, room = _FORMATS[suffix], read.room
    pieces, size = [] if after else [form.opening(room, read.about, words, read.review)], 0
    for entry in read.entries:
        pieces.append(form.entry(entry, words))
        after, size = entry.id, size + len(pieces[-1].encode())
        if size > PAGE_BYTES:
            break
    next_url = f"/rooms/{room.id}/transcript.{suffix}?after={after}" if after < room.cursor else None
    text = "".join(pieces) + ("" if next_url else form.ending)
    return download(text, f"room-{room.id}.{suffix}", form.media_type, next_url)


def _iso(time: int) -> str:
    return moment(time).isoformat(timespec="seconds")


def _verdict(winner: str, t: Words) -> str:
    return t("verdict.draw") if winner == DRAW else t("verdict.wins", name=literal(winner))
