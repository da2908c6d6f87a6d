"""The phone page, its cookie, and its files, from memory and compressed.

A hall asks for them all in the same few seconds. Starlette's static files, which go to a thread
several times for each, were most of the cost of joining.
"""

import gzip
import hashlib
import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from ...text.compressed import compressed_response
from ...text.document import WWW
from ..rooms import identity

_COOKIE = "calibration_lab_phone"
_COOKIE_SECONDS = 180 * 24 * 3600
_STYLES = ("base", "chart", "question", "classroom-question", "phone")


class _File(NamedTuple):
    media_type: str
    packed: bytes
    tag: str


def token_of(request: Request) -> str:
    token = request.cookies.get(_COOKIE, "")
    return token if re.match(identity.TOKEN, token) else ""


async def _page(request: Request) -> Response:
    """The token comes with the page, so a join whose reply is lost can be sent again."""
    response = await _file(request)
    response.set_cookie(
        _COOKIE,
        token_of(request) or identity.new_token(),
        max_age=_COOKIE_SECONDS,
        path=None,  # the browser then uses the app's own folder, wherever a proxy has put it
        secure=request.url.scheme == "https",
        httponly=True,
    )
    return response


async def _to_page(request: Request) -> Response:
    code = identity.tidy_code(request.path_params.get("code", ""))
    return RedirectResponse(f"../join?room={code}" if code else "../join")


async def _file(request: Request) -> Response:
    file = _files().get(request.path_params.get("name", "phone.html"))
    if file is None:
        return Response(status_code=404)
    headers = {
        "ETag": file.tag,
        "Cache-Control": "private, no-cache",
        "Vary": "Accept-Encoding",
        "Content-Security-Policy": "default-src 'self'; base-uri 'none'",
    }
    if request.headers.get("if-none-match") == file.tag:
        return Response(status_code=304, headers=headers)
    return compressed_response(request, file.packed, file.media_type, headers)


@cache
def _files() -> dict[str, _File]:
    return {
        "phone.html": _read("text/html", Path(__file__).with_name("phone.html")),
        "phone.css": _read("text/css", *(WWW / "css" / f"{name}.css" for name in _STYLES)),
        **{path.name: _read("font/woff2", path) for path in WWW.glob("fonts/*.woff2")},
        "icon.svg": _read("image/svg+xml", WWW / "icon.svg"),
        **{
            path.relative_to(WWW).as_posix(): _read("text/javascript", path)
            for path in WWW.glob("js/*/*.js")
        },
    }


def _read(media_type: str, *paths: Path) -> _File:
    plain = b"\n".join(path.read_bytes() for path in paths)
    tag = f'W/"{hashlib.sha256(plain).hexdigest()[:16]}"'
    return _File(media_type, gzip.compress(plain), tag)


PAGE_ROUTES = [
    Route("/join", _page),
    Route("/join/files/{name:path}", _file),
    Route("/join/fonts/{name}", _file),
    Route("/join/", _to_page),
    Route("/join/{code}", _to_page),
]
