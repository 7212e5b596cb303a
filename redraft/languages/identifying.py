"""Languages that have no module here: telling them apart with CLD2, and what CLDR knows of them."""

import re
from functools import cache

from redraft.languages.language import subtags_of
from redraft.text import prose_of

# With fewer, CLD2 takes "10 questions sur la cellule" for English, and is sure of it.
_FEWEST_WORDS = 6
_LATIN = re.compile("[a-zA-Z\u00c0-\u024f\u1e00-\u1eff]")
# CLD2 raises an error at control characters, and at what Unicode keeps out of interchange.
_UNFIT = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufdd0-\ufdef\ufffe-\U0010ffff]")
_RENAMED = {"iw": "he", "jw": "jv"}
# English is often taken for these, and Chinese, Japanese and Korean are told by their script.
_NEVER = {"un", "xx", "zzp", "tlh", "sco", "ia", "ie", "vo", "zh", "ja", "ko"}


def identified(text: str) -> str | None:
    """The language of most of the text, or None where it is too short or too unlike prose to tell."""
    text = _UNFIT.sub(" ", prose_of(text))
    words = [word for word in text.split() if sum(map(str.isalpha, word[:4])) > 1]
    latin = sum(bool(_LATIN.search(word)) for word in words)
    in_latin = latin * 2 >= len(words)
    # A few Greek symbols are no Greek.
    if (in_latin and latin < _FEWEST_WORDS) or max(map(len, words)) < 4:
        return None
    import pycld2

    reliable, _, found = pycld2.detect(text, isPlainText=True, bestEffort=not in_latin)
    shares = {code.partition("-")[0]: share for _, code, share, _ in found if share}
    # Anatomy and law are taught with Latin names.
    if len(shares) > 1:
        shares.pop("la", None)
    code: str = max(shares, key=shares.__getitem__, default="un")
    return _RENAMED.get(code, code) if reliable and code not in _NEVER else None


@cache
def name_of(tag: str) -> str | None:
    """In English, with the region if the tag has one: "Portuguese (Brazil)"."""
    from babel import Locale

    english = Locale("en")
    primary, *rest = subtags_of(tag)
    name = english.languages.get(primary)
    kinds = [english.scripts.get(each.title()) or english.territories.get(each.upper()) for each in rest]
    said = ", ".join(filter(None, kinds))
    return f"{name} ({said})" if name and said else name


@cache
def has_decimal_comma(tag: str) -> bool:
    from babel import UnknownLocaleError
    from babel.numbers import get_decimal_symbol

    try:
        return get_decimal_symbol(subtags_of(tag)[0]) == ","
    except (UnknownLocaleError, ValueError):
        return False
