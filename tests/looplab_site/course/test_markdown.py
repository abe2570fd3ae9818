import pytest

from looplab_site.course.markdown import markdown_parser


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        (r"$a*b*c \{x\}$ *so*", r"<p>$a*b*c \{x\}$ <em>so</em></p>"),
        ("$5 *or* $6, `$a$`", "<p>$5 <em>or</em> $6, <code>$a$</code></p>"),
        ("$a<b$", "<p>$a&lt;b$</p>"),
        ("So\n$$\na\n=\nb \\\\\n+ c\n$$\nEnd", "<p>So</p><p>$$a=b \\\\+ c$$</p><p>End</p>"),
        ("> $$\n> - a\n> $$", "<blockquote><p>$$- a$$</p></blockquote>"),
        ("$$ never closed\n\n*text*", "<p>$$ never closed</p><p><em>text</em></p>"),
    ],
)
def test_maths_reaches_the_page_as_it_was_written(markdown, html):
    assert markdown_parser().render(markdown).replace("\n", "") == html


def test_a_card_shows_a_picture_tag_and_no_other_html():
    tag = '<img onerror="x()" alt="A" src="data:image/png;base64,eA=="> <b>'
    html = markdown_parser(html=False).renderInline(tag)
    assert html == '<img src="data:image/png;base64,eA==" alt="A"> &lt;b&gt;'
