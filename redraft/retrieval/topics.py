"""Which passages are about a topic, and whether any is."""

import re
import unicodedata
from collections.abc import Mapping, Sequence

from redraft.errors import TopicNotCovered
from redraft.languages import in_any_language, language_of, language_of_request
from redraft.languages.cues import MaterialCues
from redraft.questions.evidence import Passage
from redraft.retrieval.search import Closeness, Index, Match, fuse
from redraft.text import CJK_RUN, sentences, terms

_CUES = in_any_language(MaterialCues(also=r"\s&\s|[,;、，]"))
_LIST = f"(?i){_CUES.also}"
_FRAMING = f"(?i){_CUES.framing}"
_UNDER_ITS_HEADING = 0.5
_MOST_EXAMINED = 400


def passages_on(
    topics: Sequence[str], passages: Sequence[Passage], closeness: Closeness | None = None
) -> list[list[Match]]:
    """For each topic the passages that name it or are close to it in meaning, best first, scored up to 1."""
    index = Index(passages)
    found = []
    for topic in topics:
        parts = [_matches(part, index, passages) for part in re.split(_LIST, topic) if terms(part)]
        matches = [match for part in parts for match in part] if parts and all(parts) else []
        matches = matches or (_matches(topic, index, passages) if len(parts) > 1 else [])
        best = dict(sorted(matches, key=lambda match: match[1]))
        if not (fused := fuse(list(best.items()), (closeness or {}).get(topic), passages)):
            raise TopicNotCovered(_not_covered(topic, passages))
        found.append(fused)
    return found


def _matches(topic: str, index: Index, passages: Sequence[Passage]) -> list[Match]:
    subject = unicodedata.normalize("NFKC", topic)
    subject = bare if terms(bare := re.sub(_FRAMING, " ", subject)) else subject
    if len(lone := subject.strip()) == 1 and CJK_RUN.match(lone):
        # A word of one character is no pair, so the tests below cannot see it.
        counts = [(passage, f"{passage.heading}{passage.text}".count(lone)) for passage in passages]
        return [(passage, min(1, count / 3)) for passage, count in counts if count]
    scored = index.scored(subject)
    spoken = index.languages

    def on_it(matches: list[Match]) -> list[Match]:
        return [match for match in matches if _is_about(subject, match[0], spoken[match[0].material_id])]

    about, under = on_it(scored[:_MOST_EXAMINED]), _under_its_heading(subject, passages, spoken)
    if about and not _only_in_passing(subject, [each for each, _ in about], spoken[about[0][0].material_id]):
        about += on_it(scored[_MOST_EXAMINED:])
        return [*(under | {passage: score / about[0][1] for passage, score in about}).items()]
    if under:
        return [*under.items()]
    # The subject of a whole file may be named nowhere but in its title.
    named = {(passage.material_title, spoken[passage.material_id]) for passage in passages}
    titles = {title for title, language in named if _share(subject, title, language) == 1}
    return [(passage, 1) for passage in passages if passage.material_title in titles]


def _under_its_heading(
    subject: str, passages: Sequence[Passage], spoken: Mapping[str, str]
) -> dict[Passage, float]:
    """The subsections of a heading that is the subject and little else. They need not name it again."""
    above = {(heading, each.material_id) for each in passages for heading in each.within}
    own = {
        (heading, material_id)
        for heading, material_id in above
        if _share(subject, heading, spoken[material_id]) == 1
        and _share(re.sub(r"^[\d.\s]+", "", heading), subject, spoken[material_id]) >= 0.6
    }
    return {
        each: _UNDER_ITS_HEADING
        for each in passages
        if any((heading, each.material_id) in own for heading in each.within)
    }


def _is_about(subject: str, passage: Passage, language: str) -> bool:
    # The words of a short name must stand together; those of a long description may be scattered.
    parts = passage.text.splitlines() if len(terms(subject, language)) <= 3 else [passage.text]
    return any(_share(subject, f"{passage.heading}\n{part}", language) >= 0.6 for part in parts)


def _share(subject: str, text: str, language: str) -> float:
    """How much of the subject the text holds, counting two Chinese or Korean characters as a word."""
    present = set(terms(text, language))
    words = set(terms(CJK_RUN.sub(" ", subject), language))
    held, total = float(len(words & present)), float(len(words))
    for run in CJK_RUN.findall(subject):
        total += len(run) / 2
        if len(run) == 1:
            held += (run in text) / 2
        else:
            held += (
                len({at + side for at in range(len(run)) if run[at : at + 2] in present for side in (0, 1)})
                / 2
            )
    return min(1, held / total) if total else 0


def _only_in_passing(subject: str, about: list[Passage], language: str) -> bool:
    """True when one sentence alone has the words, and not as what it speaks of."""
    if (
        len(about) > 1
        or _share(subject, about[0].heading, language) >= 0.6
        or len(terms(subject, language)) > 3
    ):
        return False
    mentions = [
        sentence for sentence in sentences(about[0].text) if _share(subject, sentence, language) >= 0.6
    ]
    if len(mentions) != 1:
        return not mentions
    named_in_full = len(terms(subject, language)) > 1 and _share(subject, mentions[0], language) == 1
    return not named_in_full and not set(terms(subject, language)) & set(terms(mentions[0], language)[:3])


def _not_covered(topic: str, passages: Sequence[Passage]) -> str:
    language = language_of("\n".join(passage.text for passage in passages[:50]))
    advice = "Name a topic in the words that it uses"
    if language_of_request(topic, language, read_by_rule=False)[:2] != language[:2]:
        advice = f"Name the topic in the material's own language ({language})"
    return f'The material does not cover "{topic}". {advice}, or leave the topic out.'
