"""Gives the wheel what a checkout finds beside the code: the templates and the compiled translations."""

import runpy
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class SiteFiles(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        runpy.run_path(str(Path(self.root, "crazy8site", "translations.py")))["compile_catalogues"]()
        if version != "editable":  # which reads the checkout's own, and must not get a copy that goes stale
            build_data["force_include"]["templates"] = "crazy8site/templates"
