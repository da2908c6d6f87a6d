from shiny import render

from calibration_lab.widgets.lazy import start_when_seen, when_seen


def hidden(**outputs):
    return {f".clientdata_output_{name}_hidden": value for name, value in outputs.items()}


def test_an_output_is_drawn_once_it_is_displayed_and_then_follows_its_inputs(open_session):
    def server(input):
        @when_seen(render.text)
        def doubled():
            return 2 * input.n()

    visitor = open_session(server, n=1, **hidden(doubled=True))
    assert visitor.values == {}
    visitor.set(**hidden(doubled=False))
    assert visitor.values == {"doubled": "2"}
    visitor.set(n=4)
    assert visitor.values == {"doubled": "8"}


def test_a_server_starts_once_when_any_of_its_outputs_is_displayed(open_session):
    started = []
    visitor = open_session(lambda _: start_when_seen(lambda: started.append(1), "one", "other"))
    visitor.set(**hidden(one=True))
    assert started == []
    for change in (hidden(other=False), hidden(other=True), hidden(one=False)):
        visitor.set(**change)
        assert started == [1]
