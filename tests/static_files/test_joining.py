import subprocess

import pytest

from crazy8site.hosting.joining import CannotJoin, join_modules, join_style_sheets
from tests.conftest import require

MODULES = {
    "js/page.js": """// Shared, as by import("./page.js").
let count = 0;
export const $next = () => ++count;
export async function later() {}
export class Box {}
const hidden = "renamed";
export { hidden as shown };
console.log("page");
""",
    "js/site.js": """import { $next } from "./page.js";
const count = $next();
console.log("site", count); // no new line follows""",
    "js/table/hand.js": """import {
  $next as next,
  Box,
  later,
  shown,
} from "../page.js";
const count = next();
console.log("hand", count, shown, Box.name, later.name, this);
""",
    "js/table.js": """console.log("table", page.$next());
import "./table/hand.js";
import * as page from "./page.js";
""",
}


def run(folder, source):
    (folder / "main.js").write_text(source)
    return subprocess.run(
        [require("node"), "main.js"], cwd=folder, capture_output=True, text=True, check=True
    ).stdout


def test_joined_modules_do_what_separate_ones_do(tmp_path):
    (tmp_path / "js/table").mkdir(parents=True)
    for name, source in {**MODULES, "package.json": '{"type": "module"}'}.items():
        (tmp_path / name).write_text(source)
    separate = run(tmp_path, 'import "./js/site.js"; import "./js/table.js";')
    joined = run(tmp_path, join_modules(["js/site.js", "js/table.js"], MODULES.__getitem__))
    assert joined == separate == "page\nsite 1\nhand 2 renamed Box later undefined\ntable 3\n"


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        ("export default 1;", "export default"),
        ("export let turn = 0;", "export let"),
        ("let turn = 0;\nexport { turn };", "variable turn"),
        ("export const { a } = {};", "export const {"),
        ('export { shown } from "./page.js";', "export { shown } from"),
        ('import page from "./page.js";', "import page"),
        ('import { a } from "a-package";', "a-package"),
        ('import { hidden } from "./page.js";', "imports hidden, which js/page.js lacks"),
        ('import "./odd.js";', "import each other"),
        ('const load = () => import("./page.js");', "import("),
        ("console.log(import.meta.url);", "import.meta"),
        ("await 1;", "await"),
    ],
)
def test_what_would_behave_differently_is_refused(source, complaint):
    with pytest.raises(CannotJoin) as refusal:
        join_modules(["js/odd.js"], {**MODULES, "js/odd.js": source}.__getitem__)
    assert complaint in str(refusal.value)


def test_style_sheets_keep_their_order_and_their_pictures():
    inline = """a { mask: url("data:image/svg+xml,%3Cg fill='url(a)'/%3E"); fill: url(#b) }"""
    sheets = {"css/base.css": inline, "css/table/seats.css": "b { mask: url('../../img/faces.svg#owl') }"}
    assert (
        join_style_sheets(sheets, sheets.__getitem__) == inline + '\nb { mask: url("../img/faces.svg#owl") }'
    )


def test_a_style_sheet_that_imports_another_is_refused():
    with pytest.raises(CannotJoin, match="@import"):
        join_style_sheets(["css/a.css"], lambda _name: '@import "b.css";')
