"""What scikit-learn asks of an estimator, without depending on scikit-learn."""

from operator import attrgetter
from typing import Any, Self

from svmgui.core.settings import DEFAULTS, SETTINGS, with_implied_kernel
from svmgui.runtime.errors import SvmguiError

_values_of_settings = attrgetter(*SETTINGS)


class Unavailable(SvmguiError, AttributeError):
    """Also an AttributeError, so that `hasattr(svm, "classes_")` tells whether it is there."""


class Estimator:
    """Parameters, tags and metadata routing. A subclass has an attribute for each setting."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Every setting, by its name."""
        return dict(zip(SETTINGS, _values_of_settings(self), strict=True))

    def set_params(self, **params: Any) -> Self:
        """Change settings. They are checked, and take effect, at the next `fit`."""
        if unknown := params.keys() - SETTINGS.keys():
            raise SvmguiError(f"SVM has no setting {min(unknown)!r}.")
        vars(self).update(with_implied_kernel(params))
        return self

    def __repr__(self) -> str:
        changed = {
            name: value
            for name, value in self.get_params().items()
            if repr(value) != repr(getattr(DEFAULTS, name))
        }
        if "formula" in changed:  # which would otherwise imply its kernel
            changed = {"kernel": self.get_params()["kernel"]} | changed
        return f"SVM({', '.join(f'{name}={value!r}' for name, value in changed.items())})"

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "_fitted")

    def __sklearn_tags__(self) -> Any:
        from sklearn.utils import ClassifierTags, InputTags, Tags, TargetTags

        return Tags(
            "classifier",
            TargetTags(required=True),
            classifier_tags=ClassifierTags(),
            input_tags=InputTags(sparse=True),
        )

    def get_metadata_routing(self) -> Any:
        """Which methods want `sample_weight` and `groups`, for scikit-learn's metadata routing."""
        from sklearn.utils.metadata_routing import MetadataRequest, get_routing_for_object

        if hasattr(self, "_metadata_request"):  # under this name, `clone` keeps it
            return get_routing_for_object(self._metadata_request)
        request = MetadataRequest(owner=type(self).__name__)
        for method in (request.fit, request.score):
            method.add_request(param="sample_weight", alias=None)
        request.fit.add_request(param="groups", alias=False)  # they may be for the splitter alone
        return request

    def set_fit_request(self, **wishes: bool | str | None) -> Self:
        """Say whether metadata routing passes `sample_weight` and `groups` to `fit`."""
        return self._request("fit", wishes)

    def set_score_request(self, *, sample_weight: bool | str | None) -> Self:
        """Say whether metadata routing passes weights to `score`."""
        return self._request("score", {"sample_weight": sample_weight})

    def _request(self, method: str, wishes: dict[str, bool | str | None]) -> Self:
        if unknown := wishes.keys() - {"sample_weight", "groups"}:
            raise TypeError(f"{method} takes no {min(unknown)!r}.")
        request = self.get_metadata_routing()
        for name, alias in wishes.items():
            getattr(request, method).add_request(param=name, alias=alias)
        self._metadata_request = request
        return self
