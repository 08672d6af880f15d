"""Untrusted Markdown as safe HTML. Whatever would cost too much to format is shown whole, as it was typed."""

import re
from collections.abc import Iterator
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.ruler import StateBase
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline, emphasis
from markdown_it.token import Token
from markupsafe import Markup

from handler.web.pages.links import with_links

MAX_HTML = 300_000
MAX_DEPTH = 20
MAX_BLOCK_TOKENS = 12_000
MAX_STEPS = 20_000

_CHINESE = re.compile(r"[\u3000-\u303f\u4e00-\u9fff\uff00-\uffef]")
_TIMES = re.compile(r"[0-9a-zA-Z)]\*[0-9a-zA-Z(]|[0-9)]\*\*[0-9(]|[0-9]\*[$€£¥]|%\*[0-9]")  # as in 3*4*5 and 2**10
_LINK = {"target": "_blank", "rel": "noopener noreferrer nofollow"}


class _TooCostly(Exception):
    pass


class _Blocks(list[Token]):
    """Stops the parser: short table rows are padded, so a few lines can ask for a million cells."""

    def append(self, token: Token) -> None:
        # Past its nesting limit the parser drops text without a word.
        if len(self) == MAX_BLOCK_TOKENS or token.level >= MAX_DEPTH - 1:
            raise _TooCostly
        super().append(token)


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:  # noqa: N802
        return url.lower().startswith(("https://", "http://", "mailto:"))


def to_html(text: str) -> Markup:
    try:
        return Markup(_format(text))
    except _TooCostly:
        return Markup('<p class="typed">{}</p>').format(text)


def _format(text: str) -> str:
    parser = _parser()
    state = StateCore(text, parser, {"steps": 0})
    state.tokens = _Blocks()
    parser.core.process(state)
    for block in state.tokens:
        block.children = block.children and list(with_links(block.children))
    # One long reference, used many times, would be written out in full each time.
    if sum(len(str(value)) for token in _walk(state.tokens) for value in token.attrs.values()) > MAX_HTML:
        raise _TooCostly
    _make_safe(state.tokens)
    html: str = parser.renderer.render(state.tokens, parser.options, state.env)
    if len(html.encode()) > MAX_HTML:
        raise _TooCostly
    return html


def _walk(tokens: list[Token]) -> Iterator[Token]:
    for token in tokens:
        yield token
        yield from _walk(token.children or [])


def _make_safe(tokens: list[Token]) -> None:
    fences = [token for token in tokens if token.type == "fence" and token.info.strip()]
    if fences:
        from handler.web.pages.highlighting import Highlighter

        highlighter = Highlighter()
        for token in fences:
            token.type, token.content = "html_block", highlighter.block(token.content, token.info.split()[0])
    for token in _walk(tokens):
        if token.type == "link_open":
            token.attrs |= _LINK
        elif alignment := token.attrs.pop("style", None):
            # The content security policy allows no inline style.
            token.attrs["class"] = str(alignment).removeprefix("text-align:")


def _count_step(state: StateBase, *_: object) -> bool:
    """A rule that never matches, tried wherever the parser looks at a line or a character."""
    state.env["steps"] += 1
    if state.env["steps"] > MAX_STEPS:
        raise _TooCostly
    return False


def _emphasis(state: StateInline, silent: bool) -> bool:
    """CommonMark wants a space beside stars that touch punctuation. Chinese has none, as in `**注意：**先存钱`."""
    start, known = state.pos, len(state.delimiters)
    if not emphasis.tokenize(state, silent):
        return False
    before, after = state.src[start - 1 : start], state.src[state.pos : state.pos + 1]
    if _TIMES.fullmatch(before + state.src[start : state.pos] + after):
        del state.delimiters[known:]
    elif state.src[start] == "*" and _CHINESE.search(before + after):
        for star in state.delimiters[known:]:
            star.open, star.close = bool(after.strip()), bool(before.strip())
    return True


@cache
def _parser() -> MarkdownIt:
    # With no image rule, `![chart](url)` is a link, and nothing is fetched until someone chooses to follow it.
    parser = _Parser("js-default", {"breaks": True, "maxNesting": MAX_DEPTH}).disable("image")
    parser.inline.ruler.at("emphasis", _emphasis)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    parser.block.ruler.before("table", "count_step", _count_step, {"alt": interrupts})
    parser.inline.ruler.before("text", "count_step", _count_step)
    # Rules are compiled on first use, which is not safe for two threads at once.
    parser.render("*warm*", {"steps": 0})
    return parser
