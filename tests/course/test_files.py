import asyncio
import json

import httpx
import pytest
from starlette.applications import Starlette
from starlette.testclient import TestClient

from calibration_lab.course import files
from calibration_lab.course.files import course_routes
from calibration_lab.course.quiz_files import question_file


@pytest.fixture(scope="module")
def client():
    return TestClient(Starlette(routes=course_routes()))


def parts_of(file, seed):
    places = file["variants"][str(seed)]
    # Indents and the kind of quote round a chart mean nothing to a browser.
    texts = {part: "".join(file["pieces"][at] for at in places[part]) for part in places}
    return {
        part: text.replace("&quot;", '"').replace("'", '"').replace("&apos;", '"').split()
        for part, text in texts.items()
    }


def test_the_app_gives_the_card_and_the_paper_that_a_site_holds_together(client):
    card, paper = (
        client.get(f"/questions/read-bin.2.3{end}.json").json() for end in ("", ".paper")
    )
    assert [*parts_of(card, 3)] == ["card"]
    on_a_site = json.loads(question_file("read-bin", 2, range(5)))
    assert parts_of(card, 3) | parts_of(paper, 3) == parts_of(on_a_site, 3)


def test_a_file_is_compressed_only_for_those_who_accept_it(client):
    small, plain = (
        client.get("/questions/read-bin.1.1.json", headers={"Accept-Encoding": encoding})
        for encoding in ("gzip, br", "identity")
    )
    assert small.json() == plain.json() and "Content-Encoding" not in plain.headers
    assert int(small.headers["Content-Length"]) < len(plain.content) / 3


@pytest.mark.parametrize(
    "path",
    [
        "questions/nothing.1.1.json",
        "questions/read-bin.9.1.paper.json",
        "lessons/nothing.html",
        "capstone/9999.html",
    ],
)
def test_what_does_not_exist_is_not_found(client, path):
    assert client.get(f"/{path}").status_code == 404


def test_other_work_gets_a_turn_between_questions(monkeypatch):
    order = []
    monkeypatch.setattr(files, "question_file", lambda *_, **__: order.append("question") or "{}")

    async def crowd():
        transport = httpx.ASGITransport(Starlette(routes=course_routes()))
        async with httpx.AsyncClient(transport=transport, base_url="http://lab") as client:
            asked = asyncio.gather(*(client.get(f"/questions/a.1.{n}.json") for n in range(20)))
            while not asked.done():
                order.append("other")
                await asyncio.sleep(0)

    asyncio.run(crowd())
    assert order.count("question") == 20 and "question question" not in " ".join(order)
