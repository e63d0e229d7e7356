"""Checks ODCS files against the standard's JSON schema, as DataHub's package ships it.

Prints the faults of each file, and the URN that DataHub's SDK gives the contract of the dataset that it names.
"""

import json
import sys
from importlib.resources import files

import yaml
from datahub.emitter.mce_builder import datahub_guid
from jsonschema.validators import validator_for

SCHEMA = json.loads((files("datahub") / "ingestion/source/odcs/odcs_schema/odcs-v3.1.0.json").read_text("utf-8"))
VALIDATOR = validator_for(SCHEMA)(SCHEMA)


def read(text):
    contract = yaml.safe_load(text)
    return {
        "faults": [error.message[:300] for error in VALIDATOR.iter_errors(contract)],
        "urn": "urn:li:dataContract:" + datahub_guid({"entity": contract["customProperties"][0]["value"]}),
    }


with open(sys.argv[1], encoding="utf-8") as file:
    print(json.dumps([read(text) for text in json.load(file)]))
