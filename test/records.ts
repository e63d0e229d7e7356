// A shorthand for DataHub's export records. `postgres:shop.orders` is a dataset, on Snowflake unless it
// says otherwise, and `shop.orders/total` is one of its columns.
import { applyRecord } from '@/engine/catalog/aspects/records';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { factsOf, fieldUrn } from '@/engine/catalog/aspects/urn';
import { buildCatalog } from '@/engine/catalog/build-catalog';

export function urn(name) {
  if (name.startsWith('urn:')) return name;
  const [dataset, platform = 'snowflake'] = name.split(':').reverse();
  return `urn:li:dataset:(urn:li:dataPlatform:${platform},${dataset},PROD)`;
}

export function field(reference) {
  const slash = reference.lastIndexOf('/');
  return fieldUrn(urn(reference.slice(0, slash)), reference.slice(slash + 1));
}

/** The shorthand for a place or a URN. */
export function short(place) {
  const { asset, column = null } = typeof place === 'string' ? { asset: place } : place;
  const { platform, name } = factsOf(asset);
  const prefix = platform === 'snowflake' || !asset.startsWith('urn:li:dataset:') ? '' : `${platform}:`;
  return `${prefix}${name}${column === null ? '' : `/${column}`}`;
}

export const user = (name) => (name.startsWith('urn:') ? name : `urn:li:corpuser:${name}`);
export const flowUrn = (name) => `urn:li:dataFlow:(airflow,${name},prod)`;
export const jobUrn = (flow, name) => `urn:li:dataJob:(${flowUrn(flow)},${name})`;
export const chartUrn = (name) => `urn:li:chart:(looker,${name})`;
export const dashboardUrn = (name) => `urn:li:dashboard:(looker,${name})`;

export function aspects(entityUrn, byName) {
  return Object.entries(byName)
    .filter(([, json]) => json !== undefined)
    .map(([aspectName, json]) => ({
      entityType: entityUrn.split(':')[2],
      entityUrn,
      changeType: 'UPSERT',
      aspectName,
      aspect: { json },
    }));
}

export const ownership = (names) =>
  names && { owners: names.map((name) => ({ owner: user(name), type: 'DATAOWNER' })) };
export const tags = (names) => names && { tags: names.map((name) => ({ tag: `urn:li:tag:${name}` })) };
export const terms = (names) =>
  names && { terms: names.map((name) => ({ urn: `urn:li:glossaryTerm:${name}` })) };

const TYPES = { string: 'StringType', number: 'NumberType', boolean: 'BooleanType', date: 'DateType' };

/** `email:string #tag @term "description"`, where all but the name is optional. */
function schemaField(text) {
  const [declaration, description] = text.split('"');
  const [head, ...labels] = declaration.trim().split(/ (?=[#@])/);
  const [fieldPath, type = 'string'] = head.split(':');
  const named = (mark) => labels.filter((label) => label.startsWith(mark)).map((label) => label.slice(1));
  return {
    fieldPath,
    description,
    nativeDataType: type,
    type: { type: { [`com.linkedin.schema.${TYPES[type] ?? 'NullType'}`]: {} } },
    globalTags: tags(named('#')),
    glossaryTerms: terms(named('@')),
  };
}

/** A table's schema as `{ column: 'native type' }`, to be spread into its options. */
export const typed = (types) => ({
  schemaMetadata: {
    fields: Object.entries(types).map(([fieldPath, nativeDataType]) => ({ fieldPath, nativeDataType })),
  },
});

export const changedAt = (time, operationType = 'INSERT') => ({
  operation: { timestampMillis: time, lastUpdatedTimestamp: time, operationType },
});

/** A day's usage, with `fields` as `{ column: count }`. */
export const queriedAt = (timestampMillis, totalSqlQueries, fields = {}, users = []) => ({
  datasetUsageStatistics: {
    timestampMillis,
    totalSqlQueries,
    fieldCounts: Object.entries(fields).map(([fieldPath, count]) => ({ fieldPath, count })),
    ...(users.length > 0 && { userCounts: users.map((name) => ({ user: user(name), count: 1 })) }),
  },
});

/** A profile, with `fields` as `{ column: { sampleValues, min, ... } }`. */
export const profiled = (fields, timestampMillis = 1) => ({
  datasetProfile: {
    timestampMillis,
    fieldProfiles: Object.entries(fields).map(([fieldPath, field]) => ({ fieldPath, ...field })),
  },
});

/** Records as an export of every version has them. */
export const inVersion = (version, time, actor, records) =>
  records.flat().map((record) => ({
    ...record,
    systemMetadata: { version: String(version), aspectModified: { time, actor: user(actor) } },
  }));

export const property = (id, ...values) => ({
  structuredProperties: { properties: [{ propertyUrn: `urn:li:structuredProperty:${id}`, values }] },
});

/** The records of an export that says when it was taken. */
export const takenAt = (lastObserved, records) =>
  records.flat().map((record) => ({ ...record, systemMetadata: { lastObserved } }));

/** `from` maps a column to `source/column`, `a/x + b/y`, or either followed by ` as OPERATION`. */
export function columnLineage(target, from) {
  return Object.entries(from).map(([column, text]) => {
    const [sources, transformOperation] = text.split(' as ');
    return {
      upstreams: sources.split(' + ').map(field),
      downstreams: [fieldUrn(urn(target), column)],
      transformOperation,
    };
  });
}

export function table(name, columns = null, options = {}) {
  const { from = {}, reads = [], owners, removed, description, sibling, labels, ...others } = options;
  const fineGrainedLineages = columnLineage(name, from);
  const upstreams = reads.map((source) => ({ dataset: urn(source), type: 'TRANSFORMED' }));
  return aspects(urn(name), {
    status: { removed: Boolean(removed) },
    schemaMetadata:
      columns === null
        ? undefined
        : { fields: (Array.isArray(columns) ? columns : columns.split(', ')).map(schemaField) },
    upstreamLineage:
      upstreams.length + fineGrainedLineages.length > 0 ? { upstreams, fineGrainedLineages } : undefined,
    ownership: ownership(owners),
    globalTags: tags(labels),
    datasetProperties: description && { description },
    siblings: sibling && { siblings: [urn(sibling)], primary: name.startsWith('dbt:') },
    ...others,
  });
}

export function chart(name, fields, { owners } = {}) {
  return aspects(chartUrn(name), {
    chartInfo: { title: name },
    inputFields: { fields: fields.map((reference) => ({ schemaFieldUrn: field(reference) })) },
    ownership: ownership(owners),
  });
}

export function dashboard(name, charts, { owners } = {}) {
  return aspects(dashboardUrn(name), {
    dashboardInfo: { title: name, charts: charts.map(chartUrn) },
    ownership: ownership(owners),
  });
}

export function job(flow, name, { inputs = [], outputs = [], from = {}, owners } = {}) {
  return aspects(jobUrn(flow, name), {
    dataJobInfo: { name },
    dataJobInputOutput: {
      inputDatasets: inputs.map(urn),
      outputDatasetEdges: outputs.map((output) => ({ destinationUrn: urn(output) })),
      fineGrainedLineages: columnLineage(outputs[0], from),
    },
    ownership: ownership(owners),
  });
}

/** `table.name` is a feature of that feature table. */
export const featureUrn = (name) => `urn:li:mlFeature:(${name.replace(/\.(?=[^.]*$)/, ',')})`;
export const modelUrn = (name) => `urn:li:mlModel:(urn:li:dataPlatform:mlflow,${name},PROD)`;

/** A source is a dataset, or one of its columns. */
export function feature(name, sources, { labels, ...customProperties } = {}) {
  return aspects(featureUrn(name), {
    mlFeatureProperties: {
      sources: sources.map((source) => (source.includes('/') ? field(source) : urn(source))),
      customProperties,
    },
    globalTags: tags(labels),
  });
}

export function model(name, features, options = {}) {
  const { label, deployed = true, labels, trainingJobs, customProperties } = options;
  return aspects(modelUrn(name), {
    mlModelProperties: {
      mlFeatures: features.map(featureUrn),
      deployments: deployed ? [`urn:li:mlModelDeployment:(urn:li:dataPlatform:mlflow,${name}-api,PROD)`] : [],
      trainingJobs,
      customProperties: { label_column: label?.includes('/') ? field(label) : label, ...customProperties },
    },
    globalTags: tags(labels),
  });
}

/** A record that is malformed on purpose says so with `isMalformed`. */
export function storeOf(records) {
  const store = new AspectStore();
  for (const record of records.flat()) {
    try {
      applyRecord(store, JSON.parse(JSON.stringify(record)));
    } catch (error) {
      if (!record.isMalformed) throw error;
    }
  }
  return store;
}

export const catalogOf = (records) => buildCatalog(storeOf(records));
