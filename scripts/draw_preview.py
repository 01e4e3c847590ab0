"""Draws the picture that chat apps show beside a link to the site, from the site's own CSS.

Usage: python scripts/draw_preview.py [PATH TO CHROMIUM]
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

STATIC = Path(__file__).resolve().parent.parent / "crazy8site/static"
PAGE = """
<span class="name-mark"><span>Crazy</span> <b>8</b></span>
<div class="fan spread">
  <span class="card" data-card="2H">2</span>
  <span class="card" data-card="4C">4</span>
  <span class="card wild" data-card="8D">8</span>
  <span class="card" data-card="7S">7</span>
  <span class="card" data-card="3H">3</span>
</div>
"""
# Flat colours keep the file small. The middle square holds the name and the 8, for apps that crop to it.
LAYOUT = """
body { justify-content: center; align-items: center; gap: 52px; padding-top: 14px;
  border: 16px solid var(--felt-deep); background: var(--felt); box-shadow: inset 0 0 0 4px var(--gold); }
.name-mark { font-size: 108px; }
.name-mark b { border-radius: 20px; }
.spread { --card: 164px; }
.spread .card + .card { margin-left: calc(var(--w) * -0.14); }
.spread .card { box-shadow: none; }
.spread .card.wild { --face: var(--gold); }
"""


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else shutil.which("chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=["--disable-lcd-text"])
        page = browser.new_page(viewport={"width": 1200, "height": 630})
        page.set_content(f"<!DOCTYPE html>{PAGE}")
        for sheet in ("base", "cards", "pages"):
            page.add_style_tag(path=STATIC / f"css/{sheet}.css")
        page.add_style_tag(content=LAYOUT)
        page.screenshot(path=STATIC / "img/preview.png", animations="disabled")


if __name__ == "__main__":
    main()
