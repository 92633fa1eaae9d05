"""scikit-learn's estimator conventions, for models that must load without importing it."""

from __future__ import annotations

from pykernel._model import Model, from_bytes, to_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, Self


class Estimator(Model):
    """An estimator of texts or sequences. scikit-learn's own code answers, once someone asks."""

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        if not deep:
            return {name: getattr(self, name) for name in self._get_param_names()}
        params: dict[str, Any] = _base().get_params(self, deep)
        return params

    def set_params(self, **params: Any) -> Self:
        _base().set_params(self, **params)
        return self

    @classmethod
    def _get_param_names(cls) -> list[str]:
        import inspect

        return list(inspect.signature(cls).parameters)

    def __sklearn_is_fitted__(self) -> bool:
        raise NotImplementedError

    def __sklearn_tags__(self) -> Any:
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

    def __getstate__(self) -> tuple[dict[str, Any], bytes | None]:
        return self.get_params(deep=False), to_bytes(self) if self.__sklearn_is_fitted__() else None

    def __setstate__(self, state: tuple[dict[str, Any], bytes | None]) -> None:
        params, contents = state
        if contents is not None:
            vars(self).update(vars(from_bytes(contents)))
        vars(self).update(params)


def _base() -> Any:
    from sklearn.base import BaseEstimator

    return BaseEstimator
