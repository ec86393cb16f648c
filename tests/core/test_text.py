import pytest

from fourseer.core.text import is_printable


@pytest.mark.parametrize("name", ["山田\u3000太郎", "Ann\xa0Lee", "علی\u200cپور", "👩\u200d🚀"])
def test_a_name_may_hold_its_scripts_spaces_and_joiners(name):
    assert is_printable(name)


@pytest.mark.parametrize("name", ["", "\u3000\u200c", "a\nb", "\x1b[0m", "a\u202eb", "\udce9"])
def test_a_name_may_not_be_blank_or_steer_the_terminal(name):
    assert not is_printable(name)
