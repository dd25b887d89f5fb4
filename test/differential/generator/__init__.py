"""Seeded generators of valid Rel programs and console scripts."""

from .course import generate_course
from .model import DEFAULT_FEATURES, FEATURES
from .idle import generate_idle
from .moves import generate_moves
from .program import Case, generate
from .queries import generate_queries
from .values import generate_values

# Besides `generate`, each of these makes programs of one sort from a seed.
FAMILIES = {
    "values": generate_values,
    "course": generate_course,
    "moves": generate_moves,
    "queries": generate_queries,
    "idle": generate_idle,
}

__all__ = ["DEFAULT_FEATURES", "FAMILIES", "FEATURES", "Case", "generate"]
