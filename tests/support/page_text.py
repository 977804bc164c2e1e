"""The text of a page's HTML, as a user reads it."""

import html
import re


def text_of(markup):
    """Leaves out scripts, and the templates of sheets that are not open."""
    text = re.sub(r"<(script|template).*?</\1>|<[^>]+>", " ", markup, flags=re.DOTALL)
    return " ".join(html.unescape(text).split())


def main_text(page, part="<main.*</main>"):
    return text_of(re.search(part, page, re.DOTALL)[0])
