"""Takes the move that leaves the best position, by weights that ``tuning.py`` learns."""

from .appraisal import Appraisal, tuned_weights
from .choice import candidates, choose

__all__ = ["Appraisal", "candidates", "choose", "tuned_weights"]
