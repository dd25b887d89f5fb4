"""A seeded generator of valid Rel programs and console scripts: `generate(seed)`."""

from .program import Case, generate

__all__ = ["Case", "generate"]
