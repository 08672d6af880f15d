from random import Random

import pytest
from markdown_it import MarkdownIt

from core.text.markdown_escaping import list_item, literal, quoted

RENDERERS = (MarkdownIt(), MarkdownIt().enable("table"))
PIECES = ["<img onerror=x>", "</blockquote>", "<!--", "`", "``", "```", "~~~", "\n", "\n", "\n\n", "\r", "\t", "  "]
PIECES += ["    ", "- ", "1. ", "> ", "|", "\n-|-\n", "\\", "[a](", ")", '"', "[a]: ", "x", "<1@a.b", ">", "\u2028"]


def html_in(markdown):
    blocks = [block for renderer in RENDERERS for block in renderer.parse(markdown)]
    return [it.content for block in blocks for it in (block, *(block.children or ())) if it.type.startswith("html")]


@pytest.mark.parametrize("escape", [literal, list_item, quoted])
def test_no_text_becomes_html(escape):
    random = Random(0)
    for _ in range(1500):
        text = "".join(random.choices(PIECES, k=random.randint(1, 12)))
        assert html_in(escape(text)) == [], text


@pytest.mark.parametrize(
    "text",
    [
        "```a|b\n-|-\n\n<img src=x>",
        "a|b\n-|-\n`x|<img src=x>`",
        '[a](x "\n`") <img src=x> `',
        "`\n`<img src=x>`",
        "<1`@a.b> <img src=x> `",
    ],
)
def test_what_only_looks_like_code_is_not_trusted(text):
    assert html_in(quoted(text)) == []


def test_a_quotation_keeps_its_formatting_and_its_code_as_written():
    text = "**Use** `List<int>` if a < b, not <b>this</b>:\n\n1. Then\n   ```html\n   <p>&amp;</p>\n   ```\nDone"
    shown = MarkdownIt().render(quoted(text))
    assert "<strong>Use</strong> <code>List&lt;int&gt;</code> if a &lt; b, not &lt;b&gt;this&lt;/b&gt;:" in shown
    assert '<code class="language-html">&lt;p&gt;&amp;amp;&lt;/p&gt;\n</code></pre>\n<p>Done</p>' in shown


def test_an_image_is_only_a_link():
    shown = MarkdownIt().render(quoted("![chart](https://example.com/a.png) and `vec![1]`"))
    assert '!<a href="https://example.com/a.png">chart</a> and <code>vec![1]</code>' in shown
