import * as z from 'zod';
import { digestOf } from '@/engine/base/digest';
import { listOf } from '@/engine/base/prose';
import type { Aspect } from '@/engine/catalog/aspects/schemas';
import type { ColumnType } from '@/engine/catalog/types';
import { type Clause, clauseSchema, describeClause, inForce, termsOf } from './clause';

// Lineament keeps one schema assertion for each table. Its fields say what DataHub can express. The clauses, which
// they follow from, ride along as its raw schema: unlike a custom property, that is not indexed and may be long.

const stored = z.object({ lineament: z.array(clauseSchema) });

const TYPE_CLASSES: Record<ColumnType, string> = {
  string: 'StringType',
  number: 'NumberType',
  boolean: 'BooleanType',
  date: 'DateType',
  nested: 'RecordType',
  bytes: 'BytesType',
  unknown: 'NullType',
};

export function ownAssertionUrn(dataset: string): string {
  return `urn:li:assertion:lineament-${digestOf(dataset).slice(0, 24)}`;
}

/** In the order of their approval. None for an assertion that is somebody else's, or is deleted. */
export function clausesIn(
  assertion: { assertionInfo?: Aspect<'assertionInfo'>; status?: Aspect<'status'> } | undefined,
): Clause[] {
  const [native] = Object.values(assertion?.assertionInfo?.schemaAssertion?.schema.platformSchema ?? {});
  if (assertion?.status?.removed || !native?.rawSchema?.startsWith('{"lineament":')) return [];
  try {
    return stored.parse(JSON.parse(native.rawSchema)).lineament;
  } catch {
    return [];
  }
}

export function assertionInfoOf(entity: string, clauses: readonly Clause[], stamp: object): object {
  const { columns, allowsExtra } = termsOf(clauses);
  const fields = columns.map(({ name, nativeType, type }) => {
    const typeClass = /^(timestamp|datetime|time)/i.test(nativeType ?? '') ? 'TimeType' : TYPE_CLASSES[type];
    return {
      fieldPath: name,
      nativeDataType: nativeType ?? '',
      type: { type: { [`com.linkedin.schema.${typeClass}`]: {} } },
    };
  });
  return {
    type: 'DATA_SCHEMA',
    description: `Lineament contract: ${listOf(inForce(clauses).map(describeClause), 5)}`,
    // External, so that DataHub expects its results from us.
    source: { type: 'EXTERNAL' },
    lastUpdated: stamp,
    schemaAssertion: {
      entity,
      compatibility: allowsExtra ? 'SUPERSET' : 'EXACT_MATCH',
      schema: {
        ...{ schemaName: 'lineament', platform: 'urn:li:dataPlatform:datahub', version: 0, hash: '', fields },
        platformSchema: {
          'com.linkedin.schema.OtherSchema': { rawSchema: JSON.stringify({ lineament: clauses }) },
        },
      },
    },
  };
}
