from random import Random

import pytest

from fourseer.core.files import decode_text
from fourseer.core.text import is_printable


@pytest.mark.parametrize("name", ["山田\u3000太郎", "Ann\xa0Lee", "علی\u200cپور", "👩\u200d🚀"])
def test_a_name_may_hold_its_scripts_spaces_and_joiners(name):
    assert is_printable(name)


@pytest.mark.parametrize("name", ["", "\u3000\u200c", "a\nb", "\x1b[0m", "a\u202eb", "\udce9"])
def test_a_name_may_not_be_blank_or_steer_the_terminal(name):
    assert not is_printable(name)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_that_looks_like_no_language_is_still_read_exactly(encoding):
    pieces = [*"\n |.XO·●○🔴⚪山“\xa0│─\x1b", "4453", "José ", "# coding: cp1252"]
    pieces = [one for one in pieces if one.encode(encoding, "ignore")]
    random = Random(0)
    for _ in range(300):
        text = "".join(random.choices(random.sample(pieces, 3), k=random.choice([1, 3, 50, 900])))
        assert decode_text(text.encode(encoding)) == text
