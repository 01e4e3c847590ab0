"""Draws the home screen's icons from img/icon.svg.

Usage: python scripts/draw_icons.py [PATH TO CHROMIUM]
"""

import shutil
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

IMAGES = Path(__file__).resolve().parent.parent / "crazy8site/static/img"
FELT = "#0f3d2e"
# Each icon's side in pixels, the share of it that the drawing takes, and what fills the rest.
# iOS rounds the corners itself, and Android may keep only a circle 80% as wide as a maskable icon.
ICONS = {
    "icon-192.png": (192, 1, "transparent"),
    "icon-512.png": (512, 1, "transparent"),
    "icon-maskable.png": (512, 0.78, FELT),
    "apple-touch-icon.png": (180, 0.9, FELT),
}


def main() -> None:
    program = sys.argv[1] if len(sys.argv) > 1 else shutil.which("chromium")
    drawing = (IMAGES / "icon.svg").read_text(encoding="utf-8")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=program).new_page()
        for name, (side, share, background) in ICONS.items():
            page.set_viewport_size({"width": side, "height": side})
            style = f"body {{ margin: 0; background: {background} }} svg {{ display: block; scale: {share} }}"
            page.set_content(f"<!DOCTYPE html><style>{style}</style>{drawing}")
            page.screenshot(path=IMAGES / name, omit_background=True)


if __name__ == "__main__":
    main()
