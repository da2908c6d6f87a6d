"""Answering with a file that is kept compressed."""

import gzip
from collections.abc import Mapping

from starlette.requests import Request
from starlette.responses import Response


def compressed_response(
    request: Request, packed: bytes, media_type: str, headers: Mapping[str, str] | None = None
) -> Response:
    """`packed` is in gzip, and is unpacked for the rare client that does not accept that."""
    headers = {**(headers or {}), "Vary": "Accept-Encoding"}
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        return Response(packed, 200, headers | {"Content-Encoding": "gzip"}, media_type)
    return Response(gzip.decompress(packed), 200, headers, media_type)
