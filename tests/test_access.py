from tests.support.servers import ROOT


def test_only_access_forbids_anything():
    sources = (path for path in (ROOT / "games").rglob("*.py"))
    raising = {path.parent.name for path in sources if "raise Forbidden" in path.read_text(encoding="utf-8")}
    assert raising == {"access"}
