"""A lesson that shows every panel."""

from svmgui.document.lesson import Lesson, Step
from svmgui.document.look import CHART_IDS, Look, OwnLine, Panels, Screen
from svmgui.document.samples import sample_document, samples
from svmgui.features import TOPICS

TEXT = (
    "Many lines separate these classes. Drag yours to make its street as wide as you can, "
    "and then compare."
)


def step(title, sample, panels=None, controls=("kernel", "C"), settings=None, **screen):
    document = sample_document(samples()[sample]).with_settings(**settings or {})
    return Step(title, TEXT, Screen(document, panels=panels or Panels(), **screen), controls)


def every_panel():
    line = OwnLine((-2, -0.4), (2, 0.6), revealed=True)
    many = ("strategy", "machine")
    steps = [
        step("Own line", "separable", Panels("learn", "your-line"), look=Look(line=line)),
        step(
            "Margins", "separable", Panels("learn", "your-line"), look=Look(line=line), probe=(1, 1)
        ),
        step("Votes", "four-classes", controls=many, probe=(0.0, 0.0)),
        step("Graph", "four-classes", controls=many, settings={"strategy": "dag"}, probe=(0, 0)),
        step("Points", "separable", Panels("points")),
        step("Tune", "moons", Panels("tune"), ("C", "gamma")),
        *(step(chart, "moons", Panels("evaluate", chart=chart)) for chart in CHART_IDS),
        *(step(topic, "rings", Panels("learn", topic, frame=3)) for topic in TOPICS),
        step("Compare", "moons", Panels(compared="gamma"), (), look=Look("compare")),
        step("Strategies", "four-classes", look=Look("compare")),
        step("No panel", "moons", Panels("learn", "smo", frame=3, shown=False)),
    ]
    return Lesson(tuple(steps))
