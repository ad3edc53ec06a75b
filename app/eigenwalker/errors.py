"""Refusals. Each carries one sentence for the user, which the site and the command line show as it is."""


class EigenwalkerError(Exception):
    status = 400

    def __init__(self, message: str, *, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field


class UnauthorizedError(EigenwalkerError):
    status = 401


class ForbiddenError(EigenwalkerError):
    status = 403


class NotFoundError(EigenwalkerError):
    status = 404


class ConflictError(EigenwalkerError):
    """The request is well formed, but the data do not allow it yet."""

    status = 409


class TooLargeError(EigenwalkerError):
    status = 413


class InvalidInputError(EigenwalkerError):
    status = 422


class RateLimitedError(EigenwalkerError):
    status = 429


class UnavailableError(EigenwalkerError):
    """Nothing was changed, and the same request may succeed later."""

    status = 503


def check_range(field: str, value: float, low: float, high: float) -> None:
    """Refuses a value outside its range, NaN included."""
    if not low <= value <= high:
        shown = f"{value:g}" if isinstance(value, float) else value
        raise InvalidInputError(f"{field} is {shown}, but must be from {low:,} to {high:,}.", field=field)
