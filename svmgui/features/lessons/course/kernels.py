"""The lesson on kernels: from points that no line parts, to choosing a kernel's settings."""

from svmgui.document.lesson import Step
from svmgui.document.look import Look, Panels, Screen
from svmgui.features.lessons.course.parts import BARE, NO_PANEL, points, sample, topic
from svmgui.runtime.language import later

_BOWL = "dot(x, z) + dot(x, x) * dot(z, z)"  # the inner product of (x₁, x₂, x₁² + x₂²)


def steps() -> list[Step]:
    """Build the steps, which say what a kernel is, and then which kernel to use."""
    return [*_feature_space(), *_choosing()]


def _feature_space() -> list[Step]:
    few = points([(1, 2), (2, 1), (-1, -1)], [(-1, 2), (-2, 1), (1, -1)], gamma=1)
    squares = few.with_settings(kernel="poly", degree=2, coef0=0)
    distances = few.with_settings(kernel="formula", formula="norm(x - z)")
    box = (0.0, 0.5, 5.5, 5.0)
    return [
        Step(
            later("No line will do"),
            later(
                "Class B surrounds class A, so every line makes mistakes: they are crossed out. "
                "Change the kernel from linear to Gaussian, and they all go. This lesson shows "
                "how."
            ),
            Screen(sample("rings", kernel="linear"), BARE, panels=NO_PANEL),
            controls=("kernel",),
        ),
        Step(
            later("Lift the points"),
            later(
                "Give each point a third feature, the height x₁² + x₂². The points now lie on a "
                "bowl, where a flat plane parts the classes. Seen from above, its cut is the "
                "circle in the plot. Press Lift to watch them rise."
            ),
            Screen(
                sample("rings", kernel="formula", formula=_BOWL), BARE, panels=topic("kernel-trick")
            ),
        ),
        Step(
            later("The kernel trick"),
            later(
                "Lift points x and z to the features (x₁², √2 x₁x₂, x₂²). Their inner product up "
                "there is just K = (x·z)², a kernel: we get it without lifting anything. Drag the "
                "lifted picture to look along the plane."
            ),
            Screen(sample("xor", coef0=0), BARE, panels=topic("kernel-trick")),
        ),
        Step(
            later("The Gram matrix"),
            later(
                "All that training sees of the points is this table: K = (x·z)² for every pair. "
                "For (1, 2) and (2, 1), x·z is 4, so the cell holds 16. Point at a cell to find "
                "its pair in the plot."
            ),
            Screen(squares, BARE, box, panels=topic("gram")),
        ),
        Step(
            later("What is not a kernel"),
            later(
                "Mercer's condition: a kernel's table must be positive semi-definite, with no "
                "negative eigenvalue. This table of distances ‖x − z‖ fails, since 5 of its 6 are "
                "negative. Choose the Gaussian kernel, and it passes."
            ),
            Screen(distances, BARE, box, panels=topic("gram")),
            controls=("kernel",),
        ),
    ]


def _choosing() -> list[Step]:
    scattered = points([(0, 1), (1, 4), (4, 0), (5, 3)], [(2, 2), (3, 3)], gamma=0.5)
    memorised = sample("overfitting", gamma=30)
    return [
        Step(
            later("The degree of the curve"),
            later(
                "The kernel (x·z + 1)ᵈ draws curves of degree d. With d = 2 the boundary is a "
                "conic, here a hyperbola. No conic makes an S, so 10 points are wrong. Raise d to "
                "3, and the boundary winds between the moons."
            ),
            Screen(sample("moons", kernel="poly", degree=2, gamma=1), BARE, panels=NO_PANEL),
            controls=("degree",),
        ),
        Step(
            later("The Gaussian is a sum of bumps"),
            later(
                "The Gaussian kernel exp(−γ‖x − z‖²) puts a bump on each support vector: up for B, "
                "down for A. Add the offset b, and their sum is f. Drag the cross up to a point, "
                "and that point's bump takes over."
            ),
            Screen(scattered, Look(margins=False), (2.5, 2.0, 6.5, 6.0), (3, 1.5), topic("bumps")),
        ),
        Step(
            later("γ, from smooth to memorised"),
            later(
                "A larger γ makes the bumps narrower. At first the boundary is almost straight; in "
                "the end it is a set of islands that get every known point right, and new ones "
                "often wrong. Click the plot that you would trust."
            ),
            Screen(
                memorised, BARE._replace(view="compare"), panels=NO_PANEL._replace(compared="gamma")
            ),
        ),
        Step(
            later("Choose by cross-validation"),
            later(
                "Hide some of the points, train on the rest, score on the hidden ones, and take "
                "turns. Each cell does so for one C and γ. These islands score poorly: click the "
                "best cell, and they melt away."
            ),
            Screen(memorised, BARE, panels=Panels("tune")),
        ),
    ]
