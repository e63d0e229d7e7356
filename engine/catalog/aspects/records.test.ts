import { describe, expect, test } from 'vitest';
import { aspects, field, storeOf, urn } from '@/test/records';
import { MalformedRecord } from './malformed-record';
import { applyRecord } from './records';
import { AspectStore } from './store';

const A = urn('a');
const proposal = (aspectName, json, changeType = 'UPSERT') => ({
  ...aspects(A, { [aspectName]: json })[0],
  changeType,
});
const after = (...records) => storeOf(records).get(A);

describe('a record', () => {
  test.each([
    ['an MCP with json', proposal('status', { removed: true })],
    [
      'an MCP with a string',
      { ...proposal('status', {}), aspect: { value: '{"removed":true}', contentType: 'application/json' } },
    ],
    [
      'an MCE',
      {
        proposedSnapshot: {
          'com.linkedin.pegasus2avro.metadata.snapshot.DatasetSnapshot': {
            urn: A,
            aspects: [{ 'com.linkedin.common.Status': { removed: true } }],
          },
        },
      },
    ],
    ['a scrolled entity', { urn: A, status: { value: { removed: true } }, lineageFeatures: { value: {} } }],
    [
      'an MCP with a key for a URN',
      {
        ...proposal('status', { removed: true }),
        entityUrn: null,
        entityKeyAspect: { json: { platform: 'urn:li:dataPlatform:snowflake', name: 'a', origin: 'PROD' } },
      },
    ],
  ])('is read as %s', (_, record) => {
    expect(after(record)).toEqual({ status: { removed: true } });
  });

  test('names an ML aspect by its class', () => {
    const model = 'urn:li:mlModel:(urn:li:dataPlatform:mlflow,m,PROD)';
    const snapshot = {
      urn: model,
      aspects: [{ 'com.linkedin.pegasus2avro.ml.metadata.MLModelProperties': { description: 'x' } }],
    };
    expect(
      storeOf([{ proposedSnapshot: { MLModelSnapshot: snapshot } }]).get(model).mlModelProperties,
    ).toEqual({ description: 'x' });
  });

  test('with an unknown aspect only makes its entity exist', () => {
    expect([...storeOf([proposal('constructor', { a: 1 })]).entities]).toEqual([[A, {}]]);
  });

  test('replaces an aspect, but keeps the latest of a timeseries', () => {
    const usage = (timestampMillis) =>
      proposal('chartUsageStatistics', { timestampMillis, viewsCount: timestampMillis });
    expect(
      after(
        proposal('status', { removed: true }),
        proposal('status', { removed: false }),
        usage(9),
        usage(3),
      ),
    ).toEqual({
      status: { removed: false },
      chartUsageStatistics: { timestampMillis: 9, viewsCount: 9 },
    });
  });

  test('deletes an aspect, or by its key the entity', () => {
    expect(after(proposal('status', {}), proposal('status', {}, 'DELETE'))).toEqual({});
    expect(storeOf([proposal('status', {}), proposal('datasetKey', {}, 'DELETE')]).entities.size).toBe(0);
  });

  test.each([
    [42, 'neither an MCE nor an MCP'],
    [{ aspectName: 'status', entityUrn: 'orders' }, 'no valid URN'],
    [{ ...proposal('status', {}), aspect: { value: '{' } }, 'not valid JSON'],
    [proposal('schemaMetadata', { fields: [{ fieldPath: 7 }] }), 'schemaMetadata.fields.0.fieldPath'],
    [
      proposal('globalTags', [{ op: 'add', path: '/__proto__/polluted', value: 1 }], 'PATCH'),
      'does not name a field',
    ],
  ])('is malformed: %j', (record, reason) => {
    const apply = () => applyRecord(new AspectStore(), record);
    expect(apply).toThrow(MalformedRecord);
    expect(apply).toThrow(reason);
  });
});

describe('a patch', () => {
  const patch = (aspectName, ...operations) => proposal(aspectName, operations, 'PATCH');
  const add = (path, value) => ({ op: 'add', path, value });
  const remove = (path) => ({ op: 'remove', path });

  test('addresses members by key, with escapes', () => {
    const [kept, dropped, added] = ['kept', 'dropped', 's3:bucket/a~b'].map((name) => ({
      dataset: urn(name),
    }));
    const escaped = added.dataset.replace('~', '~0').replace('/', '~1');
    const lineage = after(
      proposal('upstreamLineage', { upstreams: [kept, dropped] }),
      patch(
        'upstreamLineage',
        add(`/upstreams/${escaped}`, added),
        add(`/upstreams/${escaped}`, added),
        remove(`/upstreams/${dropped.dataset}`),
      ),
    ).upstreamLineage;
    expect(lineage.upstreams).toEqual([kept, added]);
  });

  test('adds and removes single column edges', () => {
    const path = (source) => `/fineGrainedLineages/NONE/${field('a/x')}/NONE/${field(source)}`;
    const score = { confidenceScore: 0.5 };
    const lineage = after(
      patch(
        'upstreamLineage',
        add(path('b/x'), score),
        add(path('c/x'), score),
        add(path('d/x'), score),
        remove(path('c/x')),
      ),
    ).upstreamLineage;
    expect(lineage.fineGrainedLineages).toMatchObject([
      { upstreams: [field('b/x'), field('d/x')], downstreams: [field('a/x')], confidenceScore: 0.5 },
    ]);
  });

  test('reaches into a column that has no entry yet', () => {
    const tag = { tag: 'urn:li:tag:PII' };
    const edits = after(
      patch('editableSchemaMetadata', add(`/editableSchemaFieldInfo/email/globalTags/tags/${tag.tag}`, tag)),
    );
    expect(edits.editableSchemaMetadata.editableSchemaFieldInfo).toEqual([
      { fieldPath: 'email', globalTags: { tags: [tag] } },
    ]);
  });

  test('keeps a schema as it was around the field that it changes', () => {
    const schema = {
      fields: [{ fieldPath: 'id', type: { type: { 'com.linkedin.schema.NumberType': {} } } }],
    };
    const { schemaMetadata } = after(
      proposal('schemaMetadata', schema),
      patch('schemaMetadata', add('/fields/id/description', 'Key')),
    );
    expect(schemaMetadata.fields).toEqual([{ fieldPath: 'id', type: 'NumberType', description: 'Key' }]);
  });

  test('follows the keys that it declares', () => {
    const [old, fresh] = [{ tag: 'urn:li:tag:Old' }, { tag: 'urn:li:tag:New' }];
    const payload = {
      arrayPrimaryKeys: { tags: ['attribution␟source', 'tag'] },
      patch: [add(`/tags//${fresh.tag}`, fresh), remove(`/tags//${old.tag}`)],
    };
    expect(
      after(proposal('globalTags', { tags: [old] }), proposal('globalTags', payload, 'PATCH')).globalTags
        .tags,
    ).toEqual([fresh]);
  });

  test('removes every role of an owner, and sets plain fields', () => {
    const owner = 'urn:li:corpuser:ana';
    const owners = ['DATAOWNER', 'STEWARD'].map((type) => ({ owner, type }));
    const result = after(
      proposal('ownership', { owners }),
      patch('ownership', remove(`/owners/${owner}`)),
      patch('datasetProperties', add('/name', 'A'), add('/customProperties/tier', '1')),
    );
    expect(result).toEqual({
      ownership: { owners: [] },
      datasetProperties: { name: 'A', customProperties: { tier: '1' } },
    });
  });
});
