"""A seeded generator of valid Rel programs and console scripts: `generate(seed)`."""

from .model import DEFAULT_FEATURES, FEATURES
from .program import Case, generate

__all__ = ["DEFAULT_FEATURES", "FEATURES", "Case", "generate"]
