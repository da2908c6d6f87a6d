"""A question on a page. Its card holds its own marking, which www/js/course/question.js shows."""

import json
from functools import cache, partial

from htmltools import Tag, TagChild, TagList, tags

from ..charts.drawing.marks import Chart
from ..charts.drawing.wire import embedded_chart
from ..charts.quiz_pictures import marked_drawing
from ..text.blocks import fold, hint, table
from .answer_fields import confidence_field, drawing_board, option_label, task_fields
from .questions.dot_picture import with_dots
from .questions.formulas import with_formulas
from .questions.question import Drawing, Question, confidence_stops
from .questions.task import Task
from .templates import only_if, template, with_values


def question_card(question: Question, name: str | None = None) -> Tag:
    """The answer is stored under `name`."""
    status = tags.span(class_="hint question-status", role="status")
    form = tags.form(
        _fields(question),
        _confidence(len(question.options)),
        tags.div(tags.button("Check", class_="btn primary"), status, class_="question-actions"),
        class_="question-form",
        novalidate=True,
    )
    picture = _picture(question.picture) if question.picture else None
    return tags.div(
        _asked(question, picture),
        form,
        template("marked", _marked(question)),
        class_="question",
        data_question=name,
        data_topic=question.topic,
        data_key=json.dumps(_key(question)),
    )


@cache
def _confidence(options: int) -> Tag:
    return confidence_field(confidence_stops(options))


def _shown(question: Question, text: str) -> TagChild:
    return with_formulas(text) if question.formulas else text


def _key(question: Question) -> dict[str, object]:
    if task := question.task:
        mistakes = [{"at": mistake.at} for mistake in task.mistakes]
        return {**task.as_data(), "mistakes": mistakes, "steps": ()}
    if question.drawing:
        return {"kind": "bars", "right": question.drawing.heights}
    return {"kind": "choice", "right": [question.right]}


def _asked(question: Question, pictures: TagChild) -> TagList:
    data = None
    if given := question.table:
        rows = ([_shown(question, cell) for cell in row] for row in (given.header, *given.rows))
        data = table("The question’s data", next(rows), rows)
    return TagList(
        tags.p(_shown(question, question.prompt), class_="question-prompt", tabindex=-1),
        tags.div(data, pictures, class_="question-figure") if data or pictures else None,
    )


def _picture(chart: Chart) -> Tag:
    words = fold("The picture in words", hint(chart.alt))
    return tags.div(embedded_chart(chart), words, class_="question-picture")


def _fields(question: Question) -> Tag:
    shown = partial(_shown, question)
    if question.task:
        return task_fields(question.task.public(), shown)
    if question.drawing:
        return drawing_board(question.drawing)
    options = enumerate(question.options)
    labels = [option_label("choice", at, shown(option.text)) for at, option in options]
    return tags.fieldset(labels, class_="question-options", aria_label="Your answer")


def _marked(question: Question) -> Tag:
    if question.task:
        pictures, items = _marked_task(question, question.task)
    elif question.drawing:
        pictures, items = _marked_bars(question.drawing)
    else:
        pictures, items = _marked_options(question)
    outcome = tags.div(
        _verdict("right", "Right."),
        _verdict("wrong", "Not quite."),
        tags.ul(items, class_="question-options"),
        tags.p(_shown(question, question.explanation), class_="question-explanation"),
        class_="question-form",
    )
    return tags.div(_asked(question, pictures), outcome, class_="question marked")


@cache
def _verdict(flag: str, words: str) -> Tag:
    sure = with_values("You were {sure} sure.")
    verdict = tags.p(tags.strong(words), " ", sure, class_=f"question-verdict {flag}", tabindex=-1)
    return only_if(flag, verdict)


def _marked_options(question: Question) -> tuple[list[Tag], list[Tag]]:
    flags = [f"chose-{index}" for index in range(len(question.options))]
    pictures, items = [], []
    for index, (flag, option) in enumerate(zip(flags, question.options, strict=True)):
        if option.marks and (picture := question.picture_after(index)):
            pictures.append(only_if(flag, _picture(picture)))
        text, feedback = _shown(question, option.text), _shown(question, option.feedback)
        if index == question.right:
            items.append(_marked_item(text, feedback, right=True))
            continue
        plain = tags.li(tags.span(class_="option-mark"), tags.span(text), class_="question-option")
        items.append(only_if(" ".join(other for other in flags if other != flag), plain))
        items.append(only_if(flag, _marked_item(text, feedback, right=False)))
    unmarked = [flag for flag, o in zip(flags, question.options, strict=True) if not o.marks]
    if unmarked and (picture := question.picture_after()):
        pictures.append(only_if(" ".join(unmarked), _picture(picture)))
    return pictures, items


def _marked_task(question: Question, task: Task) -> tuple[list[Tag], list[Tag]]:
    """The script moves the ring of a wrong dot's picture to where the dot was placed."""
    picture = question.picture_after()
    pictures = [_picture(picture)] if picture else []
    if picture and task.kind == "dot":
        pictures = [
            only_if(flag, _picture(with_dots(picture, task.right, given)))
            for flag, given in (("right", ()), ("wrong", (50, 50)))
        ]
    named = [
        only_if(f"mistake-{at}", tags.span(_shown(question, mistake.feedback)))
        for at, mistake in enumerate(task.mistakes)
    ]
    said: TagChild = "Your order differs."
    right: TagChild
    if task.steps:
        right = tags.ol([tags.li(_shown(question, task.steps[int(at)])) for at in task.right])
    else:
        said = with_values(f"You said {task.worded('{given-0}', '{given-1}')}")
        right = task.in_words(task.right)
    wrong = only_if("wrong", _marked_item(said, named, right=False))
    return pictures, [wrong, _marked_item(right, "", right=True)]


def _marked_bars(drawing: Drawing) -> tuple[list[Tag], list[Tag]]:
    """The script moves the dashed lines of the second picture to where the bars were drawn."""
    heights, missed = drawing.heights, [(height + 50) % 100 for height in drawing.heights]
    pictures = [
        only_if(flag, _picture(marked_drawing(heights, drawn)))
        for flag, drawn in (("right", heights), ("wrong", missed))
    ]
    items = [
        only_if(f"{flag}-{bar}", _marked_item(drew, feedback, right=flag == "right"))
        for bar, feedback in enumerate(drawing.feedback)
        for drew in [with_values(f"You drew {{given-{bar}}}%")]
        for flag in ("right", "wrong")
    ]
    return pictures, items


def _marked_item(text: TagChild, feedback: TagChild, *, right: bool) -> Tag:
    sign, word = ("✓", "right") if right else ("✗", "wrong")
    return tags.li(
        tags.span(sign, class_="option-mark", role="img", aria_label=word),
        tags.div(text, tags.small(feedback) if feedback else None),
        class_=f"question-option {word}",
    )
