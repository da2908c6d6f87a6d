"""The files that Learn and Quiz fetch. The app makes each when asked, and a site holds them all."""

import asyncio
import gzip
import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response
from starlette.routing import Route

from calib_core.basics.validation import InputError

from ..text.compressed import compressed_response
from .capstone import MODELS, capstone_page
from .contents import chapters, drawn
from .data_figures import all_figures
from .lone_figure import lone_figure
from .progress_copy import progress_route
from .questions.bank import all_written
from .questions.generated.registry import GENERATORS
from .questions.question import LEVELS
from .quiz_files import catalogue, question_file, variants_of, with_short_quotes

# More variants in a file make a smaller site, but a longer wait for a round.
_IN_A_FILE = 17


def site_files() -> Iterator[tuple[str, str]]:
    """Each file's name and text."""
    for key in chapters():
        yield f"lessons/{key}.html", with_short_quotes(drawn(key))
    pages = "".join(map(drawn, chapters()))
    for name in all_figures().keys() & set(re.findall(r'data-figure="([a-z0-9-]+)"', pages)):
        yield f"figures/{name}.html", with_short_quotes(lone_figure(name))
    for seed in range(MODELS if 'class="capstone-host"' in pages else 0):
        yield f"capstone/{seed}.html", with_short_quotes(capstone_page(seed))
    for licence in (Path(__file__).parent / "figures").glob("*-licence.md"):
        yield f"figures/{licence.stem}.txt", licence.read_text(encoding="utf-8")
    yield "questions/catalogue.json", catalogue(in_a_file=_IN_A_FILE, every_seed=False)
    for key in [*all_written(), *GENERATORS]:
        seeds = range(variants_of(key))
        for level in LEVELS if key in GENERATORS else [1]:
            for first in seeds[::_IN_A_FILE]:
                text = question_file(key, level, seeds[first : first + _IN_A_FILE])
                yield f"questions/{key}.{level}.{first}.json", text


def course_routes() -> list[Route]:
    def question(key: str, level: int, seed: int, paper: bool = False) -> str:
        return question_file(key, level, range(seed, seed + 1), card=not paper, paper=paper)

    name = "/questions/{key}.{level:int}.{seed:int}"
    return [
        progress_route(),
        _route("/lessons/{key}.html", drawn),
        _route("/capstone/{seed:int}.html", capstone_page),
        _route("/figures/{name}.html", lone_figure),
        _route("/questions/catalogue.json", lambda: catalogue(in_a_file=1, every_seed=True)),
        _route(f"{name}.json", question, quick=True),
        _route(f"{name}.paper.json", partial(question, paper=True), keep=0, quick=True),
    ]


def _route(path: str, make: Callable[..., str], *, keep: int = 4096, quick: bool = False) -> Route:
    """It will `keep` so many files, compressed. `quick` ones are made on the event loop, since the
    ten questions of a round would only slow each other down in threads."""
    media_type = "text/html" if path.endswith(".html") else "application/json"

    @lru_cache(maxsize=keep)
    def compressed(**parts: object) -> bytes:
        return gzip.compress(make(**parts).encode(), compresslevel=3)

    turn = asyncio.Lock()

    async def fetch(parts: dict[str, object]) -> bytes:
        if not quick:
            return await run_in_threadpool(compressed, **parts)
        async with turn:
            await asyncio.sleep(0)  # so that a hall's first round keeps nobody else waiting
            return compressed(**parts)

    async def respond(request: Request) -> Response:
        try:
            body = await fetch(request.path_params)
        except InputError as error:
            return PlainTextResponse(str(error), 404)
        return compressed_response(request, body, media_type)

    return Route(path, respond)
