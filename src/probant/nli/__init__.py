"""A natural-language-inference model (DeBERTa-v3) that runs on the processor, in int8, without PyTorch."""

from probant.nli.cores import usable_cores
from probant.nli.load import DEFAULT_MODEL, load_model
from probant.nli.model import NliModel

__all__ = ["DEFAULT_MODEL", "NliModel", "load_model", "usable_cores"]
