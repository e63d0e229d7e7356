// What a live test creates. Every name holds the run's id, so that it touches nothing of anybody else's.
import { fieldUrn } from '@/engine/catalog/aspects/urn';
import { aspects } from '../records';

const PLATFORM = 'urn:li:dataPlatform:lineament';

export function namesFor(id) {
  const dataset = (name) => `urn:li:dataset:(${PLATFORM},${id}.${name},DEV)`;
  const simple = ['corpuser', 'glossaryTerm', 'tag', 'structuredProperty', 'incident', 'document'];
  const records = ['assertion', 'dataContract', 'dataProcessInstance', 'domain', 'dataProduct'];
  return {
    ...Object.fromEntries([...simple, ...records].map((type) => [type, `urn:li:${type}:${id}`])),
    ...Object.fromEntries(
      ['source', 'copy', 'busy', 'exported', 'policy'].map((name) => [name, dataset(name)]),
    ),
    model: `urn:li:mlModel:(${PLATFORM},${id},DEV)`,
    narrowProperty: `urn:li:structuredProperty:${id}_narrow`,
    modelIncident: `urn:li:incident:${id}_model`,
    exportedContract: `urn:li:dataContract:${id}_exported`,
  };
}

export function schemaOf(...columns) {
  return {
    schemaMetadata: {
      ...{ schemaName: 'live', platform: PLATFORM, version: 0, hash: '' },
      platformSchema: { 'com.linkedin.schema.OtherSchema': { rawSchema: '' } },
      fields: columns.map((fieldPath) => ({
        fieldPath,
        nativeDataType: 'text',
        type: { type: { 'com.linkedin.schema.StringType': {} } },
      })),
    },
  };
}

/** Each item is one entity's records. */
export function startingAssets(names, now) {
  const { source, copy, exported, model, corpuser, glossaryTerm, domain, dataProduct } = names;
  const stamp = { time: now, actor: corpuser };
  const edge = {
    ...{ upstreamType: 'FIELD_SET', upstreams: [fieldUrn(source, 'email')] },
    ...{ downstreamType: 'FIELD', downstreams: [fieldUrn(copy, 'email')] },
  };
  const runbook = (description) => ({ url: 'https://example.com/runbook', description, createStamp: stamp });
  const role = (name) => ({
    owner: corpuser,
    type: 'NONE',
    typeUrn: `urn:li:ownershipType:__system__${name}`,
  });
  return [
    aspects(corpuser, { corpUserInfo: { active: true, displayName: 'Lineament live test' } }),
    aspects(glossaryTerm, {
      glossaryTermInfo: { name: 'Live test', definition: '', termSource: 'INTERNAL' },
    }),
    aspects(domain, { domainProperties: { name: domain }, ownership: { owners: [role('data_steward')] } }),
    aspects(source, { ...schemaOf('id', 'email', 'phone'), domains: { domains: [domain] } }),
    aspects(copy, {
      ...schemaOf('email'),
      upstreamLineage: {
        upstreams: [{ dataset: source, type: 'TRANSFORMED', auditStamp: stamp }],
        fineGrainedLineages: [edge],
      },
    }),
    aspects(dataProduct, {
      dataProductProperties: { name: 'Live test', assets: [{ destinationUrn: copy }] },
    }),
    // With members that share DataHub's default keys, which a careless patch would merge.
    aspects(exported, {
      ...schemaOf('email'),
      institutionalMemory: { elements: [runbook('By day'), runbook('By night')] },
      ownership: { owners: [role('business_owner'), role('data_steward')] },
    }),
    aspects(model, { mlModelProperties: { description: 'Live test' } }),
  ];
}

/** An older change and a change of the schema are both reported after the last change of the data. */
export function activityOf({ busy, corpuser }, now) {
  const hour = 3_600_000;
  const operation = (operationType, changed, reported) => ({
    operation: {
      operationType,
      lastUpdatedTimestamp: now - changed * hour,
      timestampMillis: now - reported * hour,
    },
  });
  const usage = (daysAgo, count) => ({
    datasetUsageStatistics: {
      timestampMillis: (Math.floor(now / (24 * hour)) - daysAgo) * 24 * hour,
      eventGranularity: { unit: 'DAY', multiple: 1 },
      totalSqlQueries: count,
      userCounts: [{ user: corpuser, count }],
      fieldCounts: [{ fieldPath: 'email', count }],
    },
  });
  const profile = {
    timestampMillis: now,
    fieldProfiles: [{ fieldPath: 'email', sampleValues: ['a@example.com'] }],
  };
  return [
    schemaOf('email'),
    ...[operation('UPDATE', 5, 4), operation('INSERT', 9, 3), operation('ALTER', 2, 2)],
    ...[usage(3, 4), usage(2, 3)],
    { datasetProfile: profile },
  ].map((byName) => aspects(busy, byName));
}
