"""What can really be seen and tapped on a page."""

_SETTLE = """async () => {
  for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
}"""

# It looks at a grid of points over the left ``share`` of each element, a little way in from its edges.
_COVERED = """(all, [share, scrolls]) => all.filter((element) => {
  if (scrolls) element.scrollIntoView({ block: "nearest" });
  const { left, top, width, height } = element.getBoundingClientRect();
  const shows = (x, y) => element.contains(document.elementFromPoint(left + x * width, top + y * height));
  return ![0.2, 0.5, 0.8].every((y) => [0.25, 0.5, 0.8].every((x) => shows(x * share, y)));
}).map((element) => element.id || element.textContent.trim())"""

_TOUCHING = """([these, those]) => {
  const boxes = (selector) => [...document.querySelectorAll(selector)]
    .filter((element) => element.getClientRects().length)
    .map((element) => [element.id || element.getAttribute("class"), element.getBoundingClientRect()]);
  const meet = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  const met = (a) => boxes(those).filter(([, b]) => meet(a, b));
  return boxes(these).flatMap(([one, a]) => met(a).map(([two]) => [one, two]));
}"""


def settle(person):
    person.page.evaluate(_SETTLE)


def covered(person, selector, share=1.0, scrolls=False):
    """Those of the elements that something hides or cuts off. With ``scrolls``, each may be scrolled to."""
    settle(person)
    assert person(selector).count(), selector
    return person(selector).evaluate_all(_COVERED, [share, scrolls])


def touching(person, these, those):
    return person.page.evaluate(_TOUCHING, [these, those])
