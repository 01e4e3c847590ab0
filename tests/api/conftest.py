import pytest

from tests.support.programs import Caller


@pytest.fixture
def bot(cleo):
    return Caller(cleo)
