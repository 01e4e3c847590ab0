"""Runs axe on a page in both themes, and notes whether it scrolls sideways."""

from axe_playwright_python.sync_playwright import Axe

WCAG = ("wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa")


class Inspector:
    def __init__(self, rules=(*WCAG, "best-practice")):
        self.axe, self.violations = Axe(), []
        self.options = {"runOnly": list(rules), "resultTypes": ["violations"]}

    def __call__(self, person, path=None):
        if path:
            person.page.goto(path)
        for scheme in ("light", "dark"):
            person.page.emulate_media(color_scheme=scheme)
            person.page.evaluate("document.getAnimations().forEach((fade) => fade.finish())")
            for violation in self.axe.run(person.page, options=self.options).response["violations"]:
                nodes = [(node["target"], node["failureSummary"]) for node in violation["nodes"][:2]]
                self.violations.append((person.page.url, scheme, violation["id"], nodes))
        if person.page.evaluate("document.documentElement.scrollWidth > innerWidth"):
            self.violations.append((person.page.url, "scrolls sideways"))
