"""scikit-learn's estimator conventions, for models that must load without importing it."""

from __future__ import annotations

from pykernel._model import Model, from_bytes, to_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self

    from sklearn.base import BaseEstimator
    from sklearn.utils import Tags
    from sklearn.utils.metadata_routing import MetadataRequest

    Params = dict[str, Any]  # keyword arguments of the estimator's own constructor


class Estimator(Model):
    """An estimator of texts or sequences. scikit-learn's own code answers, once someone asks."""

    def get_params(self, deep: bool = True) -> Params:
        """Get the settings, as scikit-learn's `clone` and searches do.

        Parameters
        ----------
        deep : bool, default=True
            Also give those of the estimators inside this one, as `part__name`.

        Returns
        -------
        dict
            Each parameter of the constructor, by name.
        """
        if not deep:
            return {name: getattr(self, name) for name in self._get_param_names()}
        params: Params = _base().get_params(self, deep)
        return params

    def set_params(self, **params: object) -> Self:
        """Change settings. What a model has learnt from texts stays until the next `fit`.

        Parameters
        ----------
        **params : object
            The constructor's parameters, or `part__name` for one of an estimator inside this one.

        Returns
        -------
        self
            The same estimator.
        """
        for key in params:
            name, _, inner = key.partition("__")
            part = params.get(name, getattr(self, name, self))
            if inner and not hasattr(part, "set_params"):
                raise ValueError(
                    f"cannot set {key}, because {name} is {part!r}: "
                    f"pass a {name} that has the parameter {inner}"
                )
        _base().set_params(self, **params)
        return self

    def get_metadata_routing(self) -> MetadataRequest:
        """Tell scikit-learn's pipelines and searches whether `score` takes `sample_weight`.

        Returns
        -------
        sklearn.utils.metadata_routing.MetadataRequest
            The metadata that each method asks for.
        """
        import inspect

        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=type(self).__name__)
        if score := getattr(self, "score", None):
            is_weighted = "sample_weight" in inspect.signature(score).parameters
            request.score.add_request(param="sample_weight", alias=is_weighted or None)
        return request

    @classmethod
    def _get_param_names(cls) -> list[str]:
        import inspect

        return list(inspect.signature(cls).parameters)

    def __sklearn_is_fitted__(self) -> bool:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Tags:
        tags = _base().__sklearn_tags__(self)
        tags.input_tags.string = True
        tags.input_tags.two_d_array = False
        return tags

    def _require_fitted(self) -> None:
        if not self.__sklearn_is_fitted__():
            from sklearn.exceptions import NotFittedError

            raise NotFittedError(f"this {type(self).__name__} is not fitted: call fit first")

    def __repr__(self) -> str:
        defaults = type(self)().get_params(deep=False)
        changed = (
            f"{name}={value!r}"
            for name, value in self.get_params(deep=False).items()
            if repr(value) != repr(defaults[name])
        )
        return f"{type(self).__name__}({', '.join(changed)})"

    def __getstate__(self) -> object:
        contents = to_bytes(self) if self.__sklearn_is_fitted__() else None
        return self.get_params(deep=False), contents

    def __setstate__(self, state: tuple[Params, bytes | None]) -> None:
        params, contents = state
        fitted = type(self)(**params) if contents is None else from_bytes(contents)
        vars(self).update(vars(fitted) | params)


def _base() -> type[BaseEstimator]:
    from sklearn.base import BaseEstimator

    base: type[BaseEstimator] = BaseEstimator
    return base
