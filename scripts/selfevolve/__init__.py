"""A Markdown memory that stops AI agents repeating their mistakes."""

__version__ = "2.0.0"
__all__ = ["Advice", "Briefing", "Limits", "Loop", "Outcome", "Refusal"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .loop import Advice, Briefing, Limits, Loop, Outcome, Refusal


def __getattr__(name: str) -> object:
    """Every hook imports this package, so the API loads only when it is asked for."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from . import loop

    return getattr(loop, name)
