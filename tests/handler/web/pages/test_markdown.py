import html
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from handler.web.pages import highlighting
from handler.web.pages.markdown import to_html


def text_of(markup):
    return html.unescape(re.sub(r"<[^>]*>", "", markup))


def test_headings_lists_tables_and_line_breaks_are_formatted():
    page = to_html("# Plan\n\n- one\n- **two**\n\n| a | b |\n|:-:|--:|\n| 1 | 2 |\n\nfirst\nsecond")
    for expected in ("<h1>Plan</h1>", "<li><strong>two</strong></li>", '<td class="right">2</td>', "first<br>"):
        assert expected in page
    assert "style=" not in page


@pytest.mark.parametrize(
    "text", ["**注意：**先存钱", "这是**“重点”**内容", "**甲：**一，**乙：**二", "他说**（慢点）**ok"]
)
def test_bold_works_in_chinese_without_spaces_around_it(text):
    assert to_html(text).strip() == "<p>" + re.sub(r"\*\*(.+?)\*\*", r"<strong>\1</strong>", text) + "</p>"


def test_code_is_still_whole_when_the_time_for_colouring_runs_out(monkeypatch):
    monkeypatch.setattr(highlighting, "SECONDS", 1e-9)
    code = "return 1\n" * 600
    page = to_html(f"```py\n{code}```")
    assert text_of(page) == code + "\n"
    assert 0 < page.count("<span") < 600


@pytest.mark.parametrize("language", ["python", "py", "Python title=x"])
def test_code_is_highlighted(language):
    assert '<span class="keyword">return</span>' in to_html(f"```{language}\nreturn 1\n```")


@pytest.mark.parametrize("language", ["", "klingon", '"><script>', "html", "c", "php", "yml", "json"])
def test_code_keeps_every_character(language):
    code = '\n\t<script>alert("&amp;")</script>  \n\n'
    page = to_html(f"```{language}\n{code}```")
    assert text_of(page) == code + "\n"
    assert "<script" not in page


@pytest.mark.parametrize("code", ["x = 1\n" * 2000, "x = " + "1 + " * 200 + "1\n", "int a" + "\n" * 3000 + "1\n"])
def test_code_that_could_be_slow_to_highlight_is_shown_whole_in_one_colour(code):
    assert to_html(f"```c\n{code}```") == f"<pre><code>{code}</code></pre>\n"


@pytest.mark.parametrize("target", ["javascript:alert(1)", "JaVa&#83;cript:x", "data:text/html,x", "/signout", "//a.b"])
def test_only_web_and_mail_addresses_become_links(target):
    assert "<a" not in to_html(f"[a]({target}) ![b]({target}) <{target}> [c]\n\n[c]: {target}")


def test_a_remote_image_is_a_link_that_tells_its_host_nothing():
    page = to_html("![chart](https://example.com/chart.png)")
    assert "<img" not in page
    assert 'href="https://example.com/chart.png" target="_blank" rel="noopener noreferrer nofollow">chart<' in page


HOSTILE = {
    "deep quotes": ">" * 5000 + " the point",
    "deep lists": "".join("  " * depth + "- the point\n" for depth in range(60)),
    "padded tables": ("|a" * 250 + "\n" + "|-" * 250 + "\n" + "a\n" * 250 + "\n") * 15,
    "a long reference used often": "[a]: https://example.com/" + "a" * 12_000 + "\n\n" + "[a] " * 2900,
    "many links": "[a]: https://example.com/" + "a" * 50 + "\n\n" + "[a] " * 2500,
    "open brackets": "[" * 24_000,
    "lazy quotes": "> # a\nb\n" * 3000,
}


@pytest.mark.parametrize("name", HOSTILE)
def test_markdown_that_would_cost_too_much_is_shown_whole_as_typed(name):
    assert to_html(HOSTILE[name]) == f'<p class="typed">{html.escape(HOSTILE[name])}</p>'


def test_an_ordinary_message_of_the_greatest_length_is_still_formatted():
    section = (
        "## Point\n\n- **bold** and `code`, see [it](https://a.b)\n  - more\n\n| a | b |\n|---|---|\n| 1 | 2 |\n\n"
    )
    count = 24_000 // len(section)
    assert to_html(section * count).count("<table>") == count


PIECES = ["<img src=x onerror=a>", "<script>", "[", "](", ")", '"', "http://a", "`", "```html\n", "\n", "|", "-", "!"]


@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join))
def test_raw_html_never_becomes_an_element_or_an_attribute(text):
    for tag, attributes in re.findall(r"<(\w+)([^>]*)>", to_html(text)):
        assert tag in {"p", "a", "br", "hr", "h2", "ul", "li", "pre", "code", "span", "table", "thead", "tr", "th"}
        assert re.fullmatch(r'( (href|title|target|rel|class)="[^"]*")*', attributes)


@pytest.mark.parametrize("sums", ["3*4*5", "2**10 or 2**20", "w*h and x*y", "(3+1)*4*(5-1)", "12*$40 or 6*$90"])
def test_a_star_that_means_times_stays_as_typed(sums):
    assert to_html(f"{sums} is *not* **small**") == f"<p>{sums} is <em>not</em> <strong>small</strong></p>\n"
