"""A scripted writer: it answers from the passages in the prompt as it was sent."""

import re
from dataclasses import dataclass

from redraft.questions.types import TYPES
from redraft.text import sentences
from tests.stand_in.critics import script_critics
from tests.stand_in.feedback import script_feedback
from tests.stand_in.judge import script_judge

QUESTION_SCHEMAS = tuple(f"{each.written.__name__}Questions" for each in TYPES.values())
DENIAL = "Nobody could say that"

_PASSAGE = re.compile(r'<passage id="(P\d+)"[^>]*>\n(.*?)\n</passage>', re.DOTALL)
_IDEA = re.compile(r'<idea id="(I\d+)" passages="(P\d+)[^>]*>\n([^\n]*)')
_OPEN_TASK = re.compile(r'<task id="(\w+)" type="(\w+)"(?: key="(\w+)")?/>')
_TASK_WITH_IDEAS = re.compile(r'<task id="(\w+)" type="(\w+)"(?: key="(\w+)")? ideas="[^"]*(I\d+)"')
_TASK = re.compile(r'<task id="(\w+)" passages="(P\d+)[^"]*"(?: key="(\w+)")?[^>]*>(.*?)</task>', re.DOTALL)


@dataclass
class Task:
    """One question that a prompt asks for. `notes` is the rest of its text: a repair's problems, say."""

    id: str
    false: bool
    sentence: str
    notes: str
    wrong_options: int = 3

    @property
    def repair(self):
        return "<problems>" in self.notes


def passages_in(call):
    return dict(_PASSAGE.findall(call.user))


def tasks_in(call):
    told = re.search(r"Then (\w+) `mistakes`", call.system)
    wrong = ["one", "two", "three", "four", "five"].index(told[1]) + 1 if told and told[1] != "the" else 3
    passages = passages_in(call)
    return [
        Task(item_id, key == "False", _sentence(passages[label], notes), notes, wrong)
        for item_id, label, key, notes in _TASK.findall(call.user)
    ]


def asked(stand_in):
    """Every question that the writer was asked for, in order."""
    return [task for call in stand_in.calls if call.schema in QUESTION_SCHEMAS for task in tasks_in(call)]


def script_writer(stand_in, change=lambda task, question: question):
    """`change` returns the question to send in place of a sound one, or None to leave it out."""

    def questions(write):
        def handler(call):
            written = (change(task, write(task)) for task in tasks_in(call))
            return {"questions": [question for question in written if question]}

        return handler

    for schema, kind in zip(QUESTION_SCHEMAS, TYPES, strict=True):
        stand_in.on(schema, questions(globals()[kind]))

    def planned(call, choices, **more):
        passages, reply = passages_in(call), {"plan": []}
        ideas = {idea: (label, text) for idea, label, text in _IDEA.findall(call.user)}
        for item_id, kind, key, idea in choices:
            label, text = ideas[idea]
            task = Task(item_id, key == "False", _sentence(passages[label], f"<idea>\n{text}\n</idea>"), "")
            reply["plan"].append({"id": item_id, "idea": idea, **more})
            reply.setdefault(kind, []).extend(filter(None, [change(task, globals()[kind](task))]))
        return reply

    def whole_exam(call):
        last_first = (idea for idea, *_ in _IDEA.findall(call.user)[::-1])
        choices = zip(_OPEN_TASK.findall(call.user), last_first, strict=False)
        return planned(
            call,
            [(*task, idea) for task, idea in choices],
            level="apply",
            asks="which word completes the material's statement",
        )

    # Both take the last ideas, where code would have taken the first.
    stand_in.on("WholeExam", whole_exam)
    stand_in.on("ChosenIdeas", lambda call: planned(call, _TASK_WITH_IDEAS.findall(call.user)))
    stand_in.on("KeyIdeas", key_ideas)
    stand_in.on("SummarySection", section)
    stand_in.on("CitedText", cited_text)
    stand_in.on("Route", lambda call: route("general_chat"))
    stand_in.on("Greeting", lambda call: {"word": "hello"})


def script_model(stand_in, **critics):
    """A writer of sound content, and critics that pass it unless `critics` says otherwise."""
    script_writer(stand_in)
    script_feedback(stand_in)
    script_judge(stand_in)
    script_critics(stand_in, false=lambda text: DENIAL in text, **critics)


def route(skill, **fields):
    nothing = {
        "topics": [],
        "multiple_choice": 0,
        "true_false": 0,
        "short_answer": 0,
        "difficulty": "unstated",
        "sets_length": False,
        "sets_tone": False,
        "excluded_topics": [],
        "pages": [],
        "skipped_pages": [],
        "points": 0,
        "unsupported": "none",
    }
    return {"skill": skill, **nothing, "language": "en", "title": "A planned title", **fields}


def multiple_choice(task):
    word, gapped = _gap(task.sentence)
    return _common(task) | {
        "question": f"{'Choose the word that' if task.repair else 'Which word'} fills the gap? {gapped}",
        "right_answer": word,
        "wrong_answers": _nonsense(word, task.wrong_options),
    }


def true_false(task):
    opening = DENIAL if task.false else "We know that" if task.repair else "It holds that"
    return _common(task) | {"statement": f"{opening} {task.sentence}", "is_true": not task.false}


def short_answer(task):
    word, gapped = _gap(task.sentence)
    verb = "Give" if task.repair else "Name"
    return _common(task) | {"question": f"{verb} the missing word: {gapped}", "sample_answer": word}


def multiple_response(task):
    one, other, *_ = _longest_words(task)
    return _common(task) | {
        "question": f"Which words are used of {_longest_words(task)[2]}, in {task.id}?",
        "right_answers": [one, other],
        "mistakes": ["It is no word.", "Nor is this."],
        "wrong_answers": _nonsense(one, 2),
    }


def numeric(task):
    letters = len(word := _longest_words(task)[0])
    return _common(task) | {
        "question": f"A sample of {word} weighs {letters} g. What do 1.5 samples weigh, in grams?",
        "working": f"{letters} × 1.5",
        "value": letters * 1.5,
        "tolerance": 0.1,
        "unit": "g",
    }


def matching(task):
    words = _longest_words(task)[:3]
    return _common(task) | {
        "question": f"Match each place in the sentence of {task.id} with its word.",
        "pairs": [{"premise": f"At letter {task.sentence.find(word)}", "match": word} for word in words],
        "extra_match": "lorem",
    }


def ordering(task):
    steps = sorted(_longest_words(task)[:4], key=task.sentence.find)
    return _common(task) | {"question": f"Put the words of {task.id} in their order.", "steps": steps}


def cloze(task):
    word, gapped = _gap(task.sentence)
    blanks = [{"accepted": [word, word[::-1]]}] * gapped.count("_____")
    return _common(task) | {"text": gapped, "blanks": blanks}


def essay(task):
    words = _longest_words(task)[:3]
    return _common(task) | {
        "question": f"Discuss how {words[0]} bears on {words[1]}.",
        "sample_answer": task.sentence,
        "rubric": [{"criterion": f"Speaks of {word}", "weight": 1 + (word == words[0])} for word in words],
    }


def _longest_words(task):
    return sorted(dict.fromkeys(re.findall(r"\w+", task.sentence.lower())), key=len, reverse=True)


def _nonsense(word, count):
    return [(stem * 9)[: len(word)] for stem in ("lorem", "ipsum", "dolor", "amet", "elit")[:count]]


def key_ideas(call):
    """Each passage's longest sentence is a main idea, and its others are supporting ones."""
    found = [
        {"evidence": sentence, "statement": sentence, "passages": [label], "importance": max(1, 5 - 2 * rank)}
        for label, text in passages_in(call).items()
        for rank, sentence in enumerate(sorted(sentences(text), key=len, reverse=True))
        if len(sentence) > 25
    ]
    most = int(re.search(r"<most>(\d+)</most>", call.user)[1])
    ranked = sorted(found, key=lambda idea: -idea["importance"])
    main = [idea for idea in ranked if idea["importance"] == 5]
    chosen = [main[len(main) * n // most] for n in range(most)] if len(main) > most else ranked[:most]
    return {"ideas": [idea | {"levels": ["understand"], "mistakes": []} for idea in chosen], "doubts": []}


def script_few_ideas(stand_in, count):
    """The material has only this many ideas, so an exam of that size has no spare one."""
    stand_in.on("KeyIdeas", lambda call: {"ideas": key_ideas(call)["ideas"][:count], "doubts": []})


def section(call):
    chosen = [_sentence(text, "") for text in passages_in(call).values()][:4]
    opening = "Put better:" if "<earlier>" in call.user else "In short:"
    points = [{"evidence": sentence, "text": f"{opening} {sentence}"} for sentence in chosen]
    return {"title": " ".join(chosen[0].split()[:4]), "points": points}


def cited_text(call):
    points = section(call)["points"]
    return {
        "evidence": [each["evidence"] for each in points],
        "text": " ".join(each["text"] for each in points),
    }


def _common(task):
    return {
        "id": task.id,
        "evidence": task.sentence,
        "explanation": "The lesson states this in so many words.",
    }


def _sentence(passage, notes):
    if (idea := re.search(r"<idea>\n(.*?)\n</idea>", notes, re.DOTALL)) and idea[1] in passage:
        return idea[1]
    if named := re.search(
        r"<sentence>\n(.*?)\n</sentence>|^Evidence: ([^\n]*)", notes, re.DOTALL | re.MULTILINE
    ):
        sentence = named[1] or named[2]
        if sentence in passage:
            return sentence
    return max(sentences(passage), key=len)


def _gap(sentence):
    word = max(re.findall(r"\w+", sentence), key=len)
    return word, re.sub(re.escape(word), "_____", sentence, flags=re.IGNORECASE)
