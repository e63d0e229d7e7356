import { describe, expect, test } from 'vitest';
import { EVERY_CHANGE } from '@/test/every-change';
import { urn } from '@/test/records';
import { applyServerPatch } from '@/test/stand-in/patches';
import { recordsOf } from './records';

const entity = urn('dw.crm.customers');
const role = (name) => `urn:li:ownershipType:${name}`;
const link = { kind: 'link', entity, url: 'https://console.example/1', text: 'Finding' };
const owner = { kind: 'owner', entity, owner: 'urn:li:corpuser:new', name: 'New', aliases: [] };

describe.each([
  ['DataHub 1.5', true],
  ['DataHub 1.7', false],
])('%s', (_, isOld) => {
  /** `seen` is what the catalog's source showed of what DataHub holds. */
  function ingest(fact, want, held, seen = held) {
    const after = { ...held };
    const records = recordsOf({ fact, want }, new Map([[fact.entity, seen]]), 1);
    for (const { changeType, aspectName: name, aspect } of records)
      after[name] =
        changeType === 'PATCH' ? applyServerPatch(name, after[name], aspect.json, { isOld }) : aspect.json;
    return after;
  }

  test('takes every patch on an entity that holds nothing yet', () => {
    for (const { fact, want } of EVERY_CHANGE) expect(() => ingest(fact, want, {})).not.toThrow();
  });

  test('labels a column that has no entry yet', () => {
    const label = { kind: 'label', entity, path: 'a/b', label: 'urn:li:tag:PII' };
    expect(ingest(label, true, {}).editableSchemaMetadata.editableSchemaFieldInfo).toEqual([
      { fieldPath: 'a/b', globalTags: { tags: [{ tag: 'urn:li:tag:PII' }] } },
    ]);
  });

  const twoRoles = ['steward', 'approver'].map((name) => ({
    owner: 'urn:li:corpuser:a',
    type: 'CUSTOM',
    typeUrn: role(name),
  }));
  const untyped = [{ owner: 'urn:li:corpuser:a', type: 'DATAOWNER' }];
  const twoLabels = ['Runbook', 'On call'].map((description) => ({
    url: 'https://wiki.example',
    description,
  }));

  test.each([
    ['one URL under two labels', link, 'institutionalMemory', 'elements', twoLabels, true],
    ["one person's two custom roles", owner, 'ownership', 'owners', twoRoles, true],
    ['two roles that the source did not show', owner, 'ownership', 'owners', twoRoles, false],
    ['an owner with no type of ownership', owner, 'ownership', 'owners', untyped, true],
  ])('keeps %s through a change and its undo', (_, fact, name, list, members, isSeen) => {
    const held = { [name]: { [list]: members } };
    const added = ingest(fact, true, held, isSeen ? held : {});
    expect(added[name][list]).toEqual([...members, expect.anything()]);
    expect(ingest(fact, false, added)).toEqual(held);
  });
});
