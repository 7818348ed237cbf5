"""`probant schema`: the JSON Schema of a result."""

import json

import msgspec

from probant.results import Result


def schema() -> int:
    """Print the schema that `check --format json` and each result of `batch` follow."""
    document = {"$schema": "https://json-schema.org/draft/2020-12/schema", **msgspec.json.schema(Result)}
    print(json.dumps(document, indent=2))
    return 0
