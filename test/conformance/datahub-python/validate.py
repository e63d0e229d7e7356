"""Checks change records with DataHub's own package. Prints the faults of each record, as a JSON list of lists."""

import json
import sys

from datahub.emitter.aspect import ASPECT_MAP
from datahub.emitter.serialization_helper import post_json_transform, pre_json_transform
from datahub.metadata import schema_classes as classes
from datahub.metadata.urns import Urn

MEMBER_CLASSES = {
    "tags": classes.TagAssociationClass,
    "terms": classes.GlossaryTermAssociationClass,
    "owners": classes.OwnerClass,
    "properties": classes.StructuredPropertyValueAssignmentClass,
    "schema": classes.SchemaContractClass,
    "elements": classes.InstitutionalMemoryMetadataClass,
}


def dropped(given, kept, path=""):
    """The package ignores a field that it does not know, which would hide a misspelt one."""
    if isinstance(given, dict) and isinstance(kept, dict):
        for key, value in given.items():
            yield from dropped(value, kept[key], f"{path}.{key}") if key in kept else [f"unknown field {path}.{key}"]
    elif isinstance(given, list):
        for value, other in zip(given, kept):
            yield from dropped(value, other, path)


def check_value(cls, value):
    parsed = cls.from_obj(post_json_transform(value))
    if not parsed.validate():
        yield f"not a valid {cls.__name__}"
    yield from dropped(value, pre_json_transform(parsed.to_obj()))


def check(record):
    entity_type, name, payload = record["entityType"], record["aspectName"], record["aspect"]["json"]
    Urn.from_string(record["entityUrn"])
    if name not in classes.KEY_ASPECTS[entity_type].ASPECT_INFO["entityAspects"]:
        yield f"{entity_type} has no aspect {name}"
    if record["changeType"] != "PATCH":
        yield from check_value(ASPECT_MAP[name], payload)
        return
    for operation in payload["patch"] if isinstance(payload, dict) else payload:
        segments = operation["path"].split("/")[1:]
        if segments[0] not in ASPECT_MAP[name].RECORD_SCHEMA.fields_dict:
            yield f"{name} has no field {segments[0]}"
        if segments[0] == "entityTypes":
            Urn.from_string(operation["value"])
        elif segments[-1] == "fieldPath":
            if operation["value"].replace("~", "~0").replace("/", "~1") != segments[1]:
                yield "the fieldPath is not its entry's key"
        elif operation["op"] == "add":
            member = segments[3] if name == "editableSchemaMetadata" else segments[0]
            yield from check_value(MEMBER_CLASSES[member], operation["value"])


def faults_of(record):
    try:
        return list(check(record))
    except Exception as error:
        return [repr(error)[:300]]


with open(sys.argv[1], encoding="utf-8") as file:
    print(json.dumps([faults_of(record) for record in json.load(file)]))
