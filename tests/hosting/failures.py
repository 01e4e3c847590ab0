def refusal(result):
    """The one line with which a command gave up."""
    assert (result.returncode, result.stdout) == (1, ""), result
    [line] = result.stderr.splitlines()
    return line
