"""Loads a manifest as Fides does. Prints its fields' categories, and the keys that it uses and nothing defines."""
import json
import sys

from fideslang import DEFAULT_TAXONOMY
from fideslang.manifests import ingest_manifests
from fideslang.parse import load_manifests_into_taxonomy

taxonomy = load_manifests_into_taxonomy(ingest_manifests(sys.argv[1]))
categories = [*DEFAULT_TAXONOMY.data_category, *(taxonomy.data_category or [])]
fields = [
    [dataset.fides_key, collection.name, field.name, *(field.data_categories or [])]
    for dataset in taxonomy.dataset
    for collection in dataset.collections
    for field in collection.fields
]
unknown = {key for field in fields for key in field[3:]} - {category.fides_key for category in categories}
print(json.dumps({"fields": fields, "unknown": sorted(unknown)}))
