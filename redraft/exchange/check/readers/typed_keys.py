"""A question's type and key, from the key as a person typed it."""

import re
from string import ascii_uppercase

from redraft.errors import BadInput
from redraft.exchange.check.readers.entry import Answer, Entry, Unreadable
from redraft.exchange.check.readers.typed_lines import GAP, premises_of
from redraft.questions.draft import Question, QuestionType
from redraft.questions.evidence import Source
from redraft.questions.numerals import COMMA, ambiguous, shown_mark, stem_mark
from redraft.questions.options import key_letter, key_letters, plain, truth_value
from redraft.questions.types import TYPES
from redraft.questions.types.numeric import UnclearNumber

_ASKS_TRUTH = re.compile(
    r"\A\(?(?:true|t) ?(?:or|/) ?(?:false|f)\b[):.?]* *|[ (]{1,9}(?:true|t) ?(?:or|/) ?(?:false|f)[).?]*\Z",
    re.IGNORECASE,
)
_ASKS_MATCH = re.compile(r"\b(?:match|pair)\b|配[對对合]|연결|짝", re.IGNORECASE)
_ASKS_ALL = re.compile(
    r"\b(?:select|choose|mark|tick|check|pick|circle) (?:all|every|each)\b"
    r"|all that apply|[複复多][選选]|모두",
    re.IGNORECASE,
)
_ASKS_ORDER = re.compile(
    r"\b(?:in(?:to)? (?:\w+ ){0,2}(?:order|sequence)(?! to\b| for\b)|(?:re)?arrange)\b"
    r"|^(?:order|rank|sort|sequence)\b|排[序列]|[順顺]序|순서|배열",
    re.IGNORECASE | re.MULTILINE,
)
_ASKS_WORDS = re.compile(
    r"(?:^|\. |, (?=[^.]*\Z))(?:wh(?:at|ich|o)|how|name|give|write|state|identify|enter|type)\b[^.]*\.?\Z"
    r"|(?:\b(?:is|are|by|as)|=|…|\.\.\.)\Z",
    re.IGNORECASE | re.MULTILINE,
)
_SYMBOLS = ("f", "o", "t", "x")
_PAIR = r"(\d{1,2})[^\w,;]{0,4}([A-Za-z])\b"
_TURNED_PAIR = r"\b([A-Za-z])[^\w,;]{0,4}(\d{1,2})\b"
_LABELLED = re.compile(r"[(\[]?([a-z])[).:\]、]\s*(.+)")
_ASKS_THREE_DECIMALS = re.compile(r"\b(?:three|3) (?:decimal|d\.?p\b)")


def set_key(entry: Entry, options: dict[str, str], key: str, kind: QuestionType | None = None) -> None:
    """`options` go by the labels that they were typed with. A key that names none stays as it was typed."""
    if len(options) > len(ascii_uppercase):
        raise Unreadable(f"it has more than {len(ascii_uppercase)} options")
    if _match(entry, options, key):
        return
    if cause := _contradiction(key, options):
        set_key(entry, options, "", kind)
        entry.unset_key(cause)
        return
    letters = _letters(key, options)
    truths = {label: truth_value(text) for label, text in options.items()}
    if sorted(map(str, truths.values())) == ["False", "True"] and not entry.text.endswith(("?", "？")):
        _judge(entry, truths[letters[0]] if len(letters) == 1 else truth_value(key), key)
    elif options:
        _choose(entry, options, letters, key, kind)
    elif kind in (QuestionType.SHORT_ANSWER, QuestionType.ESSAY):
        entry.fields["answer"], entry.is_free = key, True
    elif kind is QuestionType.TRUE_FALSE or _is_verdict(entry.text, key):
        if kind is None and plain(key) in _SYMBOLS and not _is_statement(entry.text):
            entry.lost.append(f"Its key “{key}” was read as {truth_value(key)}. Check that it is no symbol.")
        _judge(entry, truth_value(key), key)
    elif key and (gaps := len(GAP.findall(entry.text))):
        parts = (
            re.split(r"\s*[;；]\s*" if re.search("[;；]", key) else r"\s*[,，、]\s*", key)
            if gaps > 1
            else [key]
        )
        accepted = (
            re.sub(r"^(?:\(\d+\)|\d+\.) ", "", part).replace("*", r"\*").split(" / ") for part in parts
        )
        entry.fill([[Answer(text, 100) for text in gap] for gap in accepted])
    else:
        entry.fields["answer"] = key
        _as_number(entry, key)
        if plain(key) in _SYMBOLS and _is_statement(entry.text):
            entry.lost.append(f"Its key “{key}” was read as text. For a verdict, write {truth_value(key)}.")


def _match(entry: Entry, options: dict[str, str], key: str) -> bool:
    """With a key such as `1-C, 2-A`, the numbered lines at the end of the text are what is matched."""
    premises, pairs = premises_of(entry.text), _pairs(key, options)
    if not options or len(premises) < 2:
        return False
    lines = entry.text.strip().split("\n")
    text = "\n".join(lines[: -len(premises)])
    if not pairs and _ASKS_MATCH.search(text):
        given = key_letters(key, options) or []
        pairs = list(enumerate(given, 1)) if len(given) == len(premises) else []
    if not pairs:
        return False
    entry.text, entry.type = text, QuestionType.MATCHING
    letters = [letter for _, letter in pairs]
    entry.fields |= {"premises": premises, "options": options, "answer": TYPES[entry.type].key_of(letters)}
    if [number for number, _ in pairs] != list(range(1, len(premises) + 1)) or set(letters) - options.keys():
        entry.unset_key(f"“{key[:40]}” does not give each of its {len(premises)} numbered lines one option")
    return True


def _pairs(key: str, options: dict[str, str]) -> list[tuple[int, str]]:
    """From `1-B, 3-A, 2-C` or `A-3, B-1, C-2`, by number. An option's own words are no pairs."""
    if plain(key) not in map(plain, options.values()):
        for pattern, step in ((_PAIR, 1), (_TURNED_PAIR, -1)):
            found = [pair[::step] for pair in re.findall(pattern, key)]
            if found[1:] and not re.search(r"\w", re.sub(rf"{pattern}|\band\b", "", key)):
                return sorted((int(number), letter.upper()) for number, letter in found)
    return []


def _contradiction(key: str, options: dict[str, str]) -> str:
    """How a key such as `A. Iron` names one option by its letter, and another by its words."""
    texts = {label: plain(text).rstrip(".。") for label, text in options.items()}
    if plain(key).rstrip(".。") in texts.values():
        return ""
    for part in [plain(key), *re.split(r"\s*[,;]\s*", plain(key))]:
        if (said := _LABELLED.fullmatch(part)) and (label := said[1].upper()) in options:
            words = said[2].rstrip(".。")
            named = [at for at, text in texts.items() if text == words] or [
                at for at, text in texts.items() if text[1:] and re.match(rf"{re.escape(text)}\W", words)
            ]
            if label in named and texts[label] == words:
                if part == plain(key):
                    break
            elif named and label not in named and not key_letters(key, options):
                return f"“{key[:40]}” has the letter of option {label}, but the words of option {named[0]}"
    return ""


def _letters(key: str, options: dict[str, str]) -> list[str]:
    """An option's own words come first. Only where no option is a number may a number name a place."""
    if not key:
        return []
    if key in options:
        return [key]
    if same := [label for label, text in options.items() if text == key]:
        return same[:1]
    if (labelled := re.fullmatch(r"([A-Z])[.)] (.*)", key)) and options.get(labelled[1]) == labelled[2]:
        return [labelled[1]]
    if pairs := _pairs(key, options):
        return key_letters(" ".join(f"{number}-{letter}" for number, letter in pairs), options) or []
    named = [key_letter(part, options) for part in re.split(r"\s*(?:[,;&|、，]|\band\b)\s*", key) if part]
    if letters := key_letters(key, options) or (list(filter(None, named)) if all(named) else None):
        return letters
    if letter := key_letter(key, options):
        return [letter]
    places = re.split(r"[\s,;]+", plain(re.sub("(?<=[①-⑨])(?=[①-⑨])", " ", key)))
    labels = {str(ascii_uppercase.index(label) + 1): label for label in options}
    circled = key[0] in "①②③④⑤⑥⑦⑧⑨"
    if set(places) <= labels.keys() and (
        circled or not any(re.search(r"\d", text) for text in options.values())
    ):
        return [labels[place] for place in places]
    return []


def _choose(
    entry: Entry, options: dict[str, str], letters: list[str], key: str, kind: QuestionType | None
) -> None:
    several = len(set(letters)) > 1 or kind is QuestionType.MULTIPLE_RESPONSE
    entry.choose([Answer(text, 100 * (at in letters)) for at, text in options.items()], several=several)
    twins = [at for at, text in options.items() if plain(text) == plain(key)]
    if twins and (label := key.upper()) in options and label not in twins:
        entry.lost.append(
            f"Its key “{key}” is the letter of option {label} and the text of option {twins[0]}. "
            f"Option {letters[0]} was taken."
        )
    if letters[1:] and sorted(letters) == sorted(options) and _is_order(entry, letters, key, kind):
        entry.type = QuestionType.ORDERING
        entry.fields["answer"] = ", ".join(ascii_uppercase[list(options).index(at)] for at in letters)
    elif _pairs(key, options):
        entry.unset_key(f"“{key[:40]}” gives pairs, but no numbered lines end the question")
    elif not letters:
        entry.fields["answer"] = key


def _is_order(entry: Entry, letters: list[str], key: str, kind: QuestionType | None) -> bool:
    """Whether a key that names every option puts them in order, or says that all are right."""
    if kind in (QuestionType.ORDERING, QuestionType.MULTIPLE_RESPONSE):
        return kind is QuestionType.ORDERING
    if "→" in key or ">" in key:
        return True
    if _ASKS_ALL.search(entry.text):
        return False
    if _ASKS_ORDER.search(entry.text):
        return True
    if letters != sorted(letters):
        entry.lost.append(
            f"Its key “{key[:40]}” names every option, and was read as their order. If all are right, "
            "write “Select all” in the question."
        )
    return letters != sorted(letters)


def _is_statement(text: str) -> bool:
    return bool(_ASKS_TRUTH.search(text)) or text.rstrip('"”’)').endswith((".", "。", "!"))


def _is_verdict(text: str, key: str) -> bool:
    """ "O" and "F" may be the answer to a question, but not to a statement."""
    if _ASKS_TRUTH.search(text) or plain(key).rstrip(".") in ("true", "false"):
        return True
    if not truth_value(key) or text.endswith(("?", "？", ":", "：")) or GAP.search(text):
        return False
    return plain(key) not in _SYMBOLS or not _ASKS_WORDS.search(text)


def _judge(entry: Entry, truth: str | None, key: str) -> None:
    entry.text = _ASKS_TRUTH.sub("", entry.text)
    entry.judge(truth or key)


def _as_number(entry: Entry, key: str) -> None:
    if not key or len(key) > 100 or "/" in key.split()[0]:
        return
    unclear, typed = ambiguous(key), key
    if COMMA in unclear and _ASKS_THREE_DECIMALS.search(entry.text):
        typed = key.replace(unclear, unclear.replace(COMMA, "."))
    kind = QuestionType.NUMERIC
    asked = Question(id="", type=kind, text=entry.text, answer="", source=Source(evidence=""))
    try:
        read = TYPES[kind].edited(asked, TYPES[kind].own_fields(asked) | {"correct_answer": typed})
    except UnclearNumber as error:
        entry.lost.append(f"Its key stays text, since {error}")
    except BadInput:
        pass
    else:
        if read.unit and read.unit not in key.split()[1:2]:
            return
        if shown_mark(key) == COMMA != stem_mark(entry.text):
            entry.lost.append(f"Its key stays text, since “{key}” may be two numbers or {read.answer}.")
            return
        entry.type = kind
        entry.fields |= read.model_dump(include={"value", "tolerance", "unit", "answer"})
        entry.lost += [f"Its key “{key}” was read as {read.answer}."] * (COMMA in unclear)
