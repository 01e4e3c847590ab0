import json
import subprocess
import sys

import pytest

from tests.support.servers import ROOT


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the benchmark reads /proc")
def test_a_very_short_run_prints_one_line_in_the_peers_shape():
    options = ["--json", "--tables", "2", "--pace", "0.05", "--scale", "0.05"]
    output = subprocess.check_output([sys.executable, "-m", "benchmarks", *options], cwd=ROOT, timeout=120)
    [line] = output.splitlines()
    figures = json.loads(line)
    for load in ("saturated", "paced"):
        assert figures[load].keys() >= {
            "cpu_ms_per_move",
            "moves_per_s",
            "bytes_per_move",
            "p50_ms",
            "p99_ms",
        }
        assert figures[load]["moves"] > 0
        assert figures[load]["bytes_per_move"] > 1000
    assert "rss_kb_per_socket" in figures


def test_compare_refuses_an_option_that_the_peers_cannot_be_given():
    command = [sys.executable, "-m", "benchmarks", "compare", "--processes", "2"]
    result = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=120)
    assert (result.returncode, result.stdout, "takes no --processes" in result.stderr) == (1, "", True)
