"""The one error and the one warning that users see."""


class SvmguiError(ValueError):
    """A refusal. Its message is one line that names the cause."""


class ConvergenceWarning(UserWarning):
    """A fit ended before it met its tolerance."""
