"""Written and generated questions, for the lessons, the quiz and the classroom."""

from .bank import MAX_COUNT, draw_questions, make_question, written_questions
from .content_file import MAX_FILE_BYTES, load_questions
from .question import (
    CONFIDENCE_PROMPT,
    CONFIDENCE_STOPS,
    LEVELS,
    TOPICS,
    Option,
    Question,
    shuffled,
    topic_title,
)
from .snapshot import open_snapshot, snapshot

__all__ = [
    "CONFIDENCE_PROMPT",
    "CONFIDENCE_STOPS",
    "LEVELS",
    "MAX_COUNT",
    "MAX_FILE_BYTES",
    "TOPICS",
    "Option",
    "Question",
    "draw_questions",
    "load_questions",
    "make_question",
    "open_snapshot",
    "shuffled",
    "snapshot",
    "topic_title",
    "written_questions",
]
