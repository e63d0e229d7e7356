import { createWriteStream } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { entityTypeOf, fieldUrn } from '@/engine/catalog/aspects/urn';

export const COLUMNS_PER_DATASET = 20;

export const DATASETS_PER_MODEL = 10;

const FEATURES_PER_MODEL = 8;
const LAYERS = ['raw', 'staging', 'core', 'marts', 'reports'];
const DATASETS_PER_SCHEMA = 25;
const PERSONAL = ['email', 'last_name', 'phone_number'];
const WORDS = ['order', 'item', 'price', 'status', 'region', 'event', 'stock', 'batch', 'invoice', 'channel'];
const SUFFIXES = ['id', 'code', 'amount', 'count', 'date', 'type', 'note'];

/** A deterministic number in [0, 1) for some coordinates, so that every run writes the same file. */
function chance(...coordinates: number[]): number {
  const mixed = coordinates.reduce(
    (hash, value) => Math.imul(hash ^ (hash >>> 15) ^ value, 0x2c1b3c6d),
    0x9e3779b9,
  );
  return ((mixed ^ (mixed >>> 13)) >>> 0) / 2 ** 32;
}

/**
 * Writes an export of five layers. Each dataset copies 15 columns from one table of the layer before
 * and computes 5 from that table and a second one. Some labels and owners are missing, so every scan has findings.
 */
export async function generateExport(path: string, datasets: number): Promise<void> {
  function* text(): Iterable<string> {
    for (let index = 0; index < datasets; index++) {
      const records = recordsOf(index, datasets / LAYERS.length).map((record) => JSON.stringify(record));
      yield `${index === 0 ? '[' : ','}\n${records.join(',\n')}`;
    }
    for (let index = 0; index < datasets / DATASETS_PER_MODEL; index++)
      yield modelRecordsOf(index, datasets / LAYERS.length)
        .map((record) => `,\n${JSON.stringify(record)}`)
        .join('');
    yield '\n]\n';
  }
  await pipeline(text(), createWriteStream(path));
}

function recordsOf(index: number, perLayer: number): object[] {
  const urnOf = (at: number): string => datasetUrn(at, perLayer);
  const columnsOf = (at: number): string[] => columnNames(at % perLayer);
  const [urn, columns] = [urnOf(index), columnsOf(index)];
  const parent = index - perLayer;
  const joined = parent - (parent % perLayer) + Math.floor(chance(index, 1) * perLayer);
  const isOwned = chance(Math.floor(index / DATASETS_PER_SCHEMA), 2) > 0.2;

  const aspects = {
    datasetProperties: { name: `table_${index}`, description: `Generated table ${index}.` },
    status: { removed: chance(index, 3) < 0.002 },
    ownership: {
      owners: isOwned ? [{ owner: `urn:li:corpGroup:team_${index % 40}`, type: 'TECHNICAL_OWNER' }] : [],
    },
    schemaMetadata: {
      fields: columns.map((fieldPath, at) => ({
        fieldPath,
        nativeDataType: 'VARCHAR',
        type: { type: { 'com.linkedin.schema.StringType': {} } },
        globalTags:
          PERSONAL.includes(fieldPath) && chance(index, at) > 0.1
            ? { tags: [{ tag: 'urn:li:tag:PII' }] }
            : undefined,
      })),
    },
    upstreamLineage: parent >= 0 && {
      upstreams: [parent, joined].map((at) => ({ dataset: urnOf(at), type: 'TRANSFORMED' })),
      fineGrainedLineages: columns.map((column, at) => ({
        upstreamType: 'FIELD_SET',
        upstreams: (at < 15 ? [parent] : [parent, joined]).map((source) =>
          fieldUrn(urnOf(source), columnsOf(source)[at] ?? ''),
        ),
        downstreamType: 'FIELD',
        downstreams: [fieldUrn(urn, column)],
        confidenceScore: 0.9,
      })),
    },
  };
  return proposalsOf(urn, aspects);
}

/**
 * A model with features from one mart, and a label. Three in four are deployed, one in five is served
 * from the report that copies the mart, one in twenty reads its own label, and some read personal data.
 */
function modelRecordsOf(index: number, perLayer: number): object[] {
  const chain = Math.floor(chance(index, 4) * perLayer);
  const [mart = '', report = ''] = [3, 4].map((layer) => datasetUrn(layer * perLayer + chain, perLayer));
  const columns = columnNames(chain);
  const inputs = columns.filter((_, at) => at % 2 === 0).slice(0, FEATURES_PER_MODEL);
  const label = fieldUrn(datasetUrn(chain, perLayer), columns[index % 20 === 0 ? 4 : 5] ?? '');
  const ownership = { owners: [{ owner: `urn:li:corpGroup:team_${index % 40}`, type: 'TECHNICAL_OWNER' }] };
  const urnOf = (type: string): string => `urn:li:${type}:(urn:li:dataPlatform:mlflow,model_${index},PROD)`;
  const featuresOf = (side: string): string[] =>
    inputs.map((name) => `urn:li:mlFeature:(model_${index}_${side},${name})`);
  const featureTable = (side: string, source: string): object[] => [
    ...proposalsOf(`urn:li:mlFeatureTable:(urn:li:dataPlatform:feast,model_${index}_${side})`, {
      mlFeatureTableProperties: { mlFeatures: featuresOf(side) },
      ownership,
    }),
    ...featuresOf(side).flatMap((urn) => proposalsOf(urn, { mlFeatureProperties: { sources: [source] } })),
  ];
  const deployments = index % 4 === 3 ? [] : [urnOf('mlModelDeployment')];
  return [
    ...featureTable('offline', mart),
    ...(index % 5 === 0 ? featureTable('online', report) : []),
    ...deployments.flatMap((urn) => proposalsOf(urn, { mlModelDeploymentProperties: {} })),
    ...proposalsOf(urnOf('mlModel'), {
      mlModelProperties: {
        mlFeatures: featuresOf('offline'),
        deployments,
        customProperties: { label_column: label },
      },
      ownership,
    }),
  ];
}

function datasetUrn(at: number, perLayer: number): string {
  const schema = `${LAYERS[Math.floor(at / perLayer)]}_${Math.floor(at / DATASETS_PER_SCHEMA)}`;
  return `urn:li:dataset:(urn:li:dataPlatform:snowflake,estate.${schema}.table_${at},PROD)`;
}

export function proposalsOf(entityUrn: string, aspects: Record<string, object | false>): object[] {
  return Object.entries(aspects)
    .filter(([, json]) => json)
    .map(([aspectName, json]) => ({
      entityType: entityTypeOf(entityUrn),
      entityUrn,
      changeType: 'UPSERT',
      aspectName,
      aspect: { json },
    }));
}

/** Each chain of tables has names of its own, so that remembering a name helps only as much as it would in life. */
function columnNames(chain: number): string[] {
  return Array.from({ length: COLUMNS_PER_DATASET }, (_, at) => {
    const pick = (words: string[], salt: number): string | undefined =>
      words[Math.floor(chance(chain, at, salt) * words.length)];
    return (chain % 4 === 0 && PERSONAL[at]) || `${pick(WORDS, 1)}_${chain}_${at}_${pick(SUFFIXES, 2)}`;
  });
}
