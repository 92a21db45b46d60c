"""The one error and the warnings that users see."""


class SvmguiError(ValueError):
    """A refusal. Its message is one line that names the cause."""


class ConvergenceWarning(UserWarning):
    """A fit ended before it met its tolerance."""


class GapWarning(UserWarning):
    """A prediction rests on a gap, or on a value of a text column that was never seen."""
