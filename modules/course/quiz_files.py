"""The quiz as data for www/js/course/quiz: a catalogue, and each question's card and paper."""

import json
import re
from typing import Any

from calib_core.metrics.noise import Z95
from calib_core.samples.design import student_widening

from .contents import chapters, lesson_of, lessons
from .question_card import question_card
from .questions.bank import (
    DRILL,
    OPENING,
    all_written,
    chances_within,
    kind_of,
    make_question,
    own_questions,
    topics,
)
from .questions.forms import FORMS, SEED, form, misconception_of
from .questions.generated.registry import GENERATORS
from .questions.paper import MAX_VERSIONS, on_paper
from .questions.question import LEVELS

VARIANTS = 50
_MOST_ANSWERS = 2000
# Variants differ in a line or a mark, so they are cut into pieces, and each piece is kept once.
_CUTS = re.compile(r'(?<=\n)|(?<=\},)(?=\{)|(?="(?:y|label|columns)":[{\["])')


def variants_of(key: str) -> int:
    """How many seeds a site holds. New rounds keep to them, so that they open anywhere."""
    return VARIANTS if key in GENERATORS else MAX_VERSIONS


def catalogue(*, in_a_file: int, every_seed: bool) -> str:
    """The app makes a question for `every_seed`. `in_a_file` seeds share a file."""
    answers = range(2, _MOST_ANSWERS + 1)
    return _json(
        {
            "questions": {key: _entry(key) for key in [*all_written(), *GENERATORS]},
            "inAFile": in_a_file,
            "everySeed": every_seed,
            "drill": DRILL,
            "newcomer": {"opening": OPENING, "lessons": [lesson.key for lesson in lessons()[:3]]},
            "forms": {name: [question.key for question in form(name)] for name in FORMS},
            "formSeed": SEED,
            "topics": dict(topics()),
            "chances": {level: _chances(level) for level in LEVELS},
            "normalQuantile": Z95,
            "studentQuantiles": {n: round(float(Z95 * student_widening(n)), 7) for n in answers},
        }
    )


def with_short_quotes(html: str) -> str:
    """A chart's JSON is full of double quotes, which need no escape between single ones."""

    def single_quoted(found: re.Match[str]) -> str:
        return "data-chart='{}'".format(found[1].replace("'", "&apos;").replace("&quot;", '"'))

    return re.sub(r'data-chart="([^"]*)"', single_quoted, html)


def question_file(key: str, level: int, seeds: range, card: bool = True, paper: bool = True) -> str:
    pieces: dict[str, int] = {}

    def pack(html: str) -> list[int]:
        shared = len(seeds) > 1
        cut = _CUTS.split(re.sub(r"\n +", "\n", with_short_quotes(html))) if shared else [html]
        return [pieces.setdefault(piece, len(pieces)) for piece in cut]

    variants = {}
    for seed in seeds:
        question = make_question(key, level, seed)
        # str() would first copy the whole tree.
        parts = {"card": question_card(question).get_html_string()} if card else {}
        parts |= on_paper(question) if paper else {}
        variants[seed] = {part: pack(html) for part, html in parts.items()}
    return _json({"pieces": [*pieces], "variants": variants})


def _chances(level: int) -> dict[str, float]:
    """The weight of each question that a round may draw: those that the course has taught."""
    every = {key: w for topic in topics() for key, w in chances_within(topic, level).items()}
    return {key: weight for key, weight in every.items() if _lesson_here(key)} or every


def _lesson_here(key: str) -> str | None:
    if lesson_of(key) in chapters():
        return lesson_of(key)
    if any(question.key == key for question in own_questions()):
        return next((lesson.key for lesson in lessons() if lesson.file), lessons()[0].key)
    return None


def _entry(key: str) -> dict[str, Any]:
    generator = GENERATORS.get(key)
    topic = (generator or all_written()[key]).topic
    return {
        "topic": topic,
        "lesson": _lesson_here(key),
        "computed": kind_of(key) != "choice",
        "form": bool(misconception_of(key)),
        "variants": variants_of(key),
        "generated": bool(generator),
        "opensRounds": bool(generator and generator.pictured and generator.in_rounds),
    }


def _json(data: object) -> str:
    return json.dumps(data, ensure_ascii=False, separators=(",", ":"))
