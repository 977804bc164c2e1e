"""Checks that every screen must pass: accessibility in both themes, overflow and the size of targets."""

from axe_playwright_python.sync_playwright import Axe

LONG_NAMES = [
    f"{first}-Featherstonehaugh-the-Younger"
    for first in ("Wilhelmina", "Bartholome", "Cy", "Dee", "Eli", "Flo")
]
MIN_TARGET_PX = 44

# The browser keeps a tapped control dimmed for a moment, and contrast is measured at rest.
_OPEN_DETAILS = """() => {
  const atRest = new CSSStyleSheet();
  atRest.replaceSync(":active:not(input) { opacity: 1 !important; filter: none !important; }");
  document.adoptedStyleSheets = [atRest];
  const closed = [...document.querySelectorAll("details:not([open])")];
  for (const each of closed) each.open = true;
  for (const animation of document.getAnimations()) animation.cancel();
  window.closeDetails = () => closed.forEach((each) => (each.open = false));
}"""
_OVERFLOW = """(width) => [document.documentElement, ...document.querySelectorAll("dialog[open] .sheet-body")]
  .some((each) => each.scrollWidth > Math.min(width, each.clientWidth) + 1)"""
# A link inside a sentence is exempt, as in WCAG. So is a key of the card pad, where 52 have to fit.
_SMALL_TARGETS = """(min) => {
  const top = [...document.querySelectorAll("dialog[open]")].at(-1) ?? document;
  return [...top.querySelectorAll("a[href], button, summary, input, select")]
    .filter((each) => !each.matches("p a, [data-card]"))
    .map((each) => each.closest("label") ?? each)
    .filter((each) => {
      const { width, height } = each.getBoundingClientRect();
      return width > 1 && Math.min(width, height) < min - 0.5;
    })
    .map((each) => each.outerHTML.slice(0, 120));
}"""


def find_problems(page):
    problems, width = [], page.viewport_size["width"]
    page.evaluate(_OPEN_DETAILS)
    for scheme in ("dark", "light"):
        page.emulate_media(color_scheme=scheme)
        # axe-core cannot measure contrast over a gradient, so it gets the glow's strongest color.
        page.evaluate("document.body.style.background = 'var(--page-glow)'")
        rules = {"runOnly": ["color-contrast"]} if scheme == "light" else {}
        for violation in (
            Axe().run(page, options={"resultTypes": ["violations"]} | rules).response["violations"]
        ):
            if violation["impact"] in ("serious", "critical"):
                node = violation["nodes"][0]
                problems.append(f"{scheme}: {violation['id']}: {node['html']} {node['failureSummary']}")
    problems += [f"small target: {html}" for html in page.evaluate(_SMALL_TARGETS, MIN_TARGET_PX)]
    for size in ("200%", ""):
        page.evaluate("(size) => (document.documentElement.style.fontSize = size)", size)
        if page.evaluate(_OVERFLOW, width):
            problems.append(f"scrolls sideways at {size or '100%'} text")
    page.evaluate("closeDetails(); document.adoptedStyleSheets = []; document.body.style.background = ''")
    return problems
