"""Text that people type."""

import unicodedata

_JOINERS = "\u200c\u200d"  # Persian, Indian scripts and emoji are spelled with them


def is_printable(text: str) -> bool:
    """Whether it shows on one line, as a name must. It may hold any spaces and joiners."""
    shown = [one for one in text if one not in _JOINERS and unicodedata.category(one) != "Zs"]
    return bool(shown) and "".join(shown).isprintable()
