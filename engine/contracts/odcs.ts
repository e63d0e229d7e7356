import { fileName } from '@/engine/base/untrusted-text';
import { idOf } from '@/engine/catalog/aspects/urn';
import { answerableOwners, mention } from '@/engine/catalog/asset-summary';
import {
  type Clause,
  type PinnedMeaning,
  type PromisedColumn,
  termsOf,
} from '@/engine/catalog/contracts/clause';
import { ownAssertionUrn } from '@/engine/catalog/contracts/own-assertion';
import type { Asset, ColumnType } from '@/engine/catalog/types';
import { grammarOf } from '@/engine/change/diff-schema';
import { parseType, type SqlType } from '@/engine/change/sql-type';
import type { ContractFile } from './draft';
import { toYaml } from './yaml-file';

const LOGICAL_TYPES: Partial<Record<SqlType['family'] | ColumnType, string>> = {
  ...{ text: 'string', string: 'string', uuid: 'string', boolean: 'boolean' },
  ...{ exact: 'number', float: 'number', number: 'number' },
  ...{ date: 'date', timestamp: 'timestamp', time: 'time' },
  ...{ array: 'array', struct: 'object', map: 'object', json: 'object', nested: 'object' },
};

/** The table's contract in the Open Data Contract Standard, https://bitol-io.github.io/open-data-contract-standard. */
export function odcsOf(table: Asset, clauses: readonly Clause[]): ContractFile {
  const { columns, allowsExtra, meanings } = termsOf(clauses);
  const members = answerableOwners(table).map(({ urn, name }) => ({
    username: idOf(urn),
    name,
    role: 'owner',
  }));
  const text = toYaml({
    apiVersion: 'v3.1.0',
    kind: 'DataContract',
    id: idOf(ownAssertionUrn(table.urn)),
    name: mention(table),
    version: '1.0.0',
    status: 'draft',
    domain: table.domains[0],
    schema: [
      {
        name: table.name,
        physicalName: table.qualifiedName,
        physicalType: table.isView ? 'view' : 'table',
        properties: columns.map((column) => propertyOf(column, meanings.get(column.name), grammarOf(table))),
        customProperties: customProperties({ additionalColumns: allowsExtra ? undefined : 'forbidden' }),
      },
    ],
    team: members.length > 0 ? { members } : undefined,
    customProperties: customProperties({ datahubUrn: table.urn }),
  });
  const notes = [
    !allowsExtra && 'ODCS cannot forbid further columns, so other tools may ignore additionalColumns.',
    meanings.size > 0 &&
      'Other tools take a description, a unit or an expression as documentation, and do not check it.',
  ];
  return { name: fileName([table.name], 'odcs.yaml'), text, notes: notes.filter((note) => note !== false) };
}

function propertyOf(column: PromisedColumn, meaning: PinnedMeaning | undefined, grammar: string): object {
  return {
    name: column.name,
    logicalType: logicalTypeOf(column, grammar),
    physicalType: column.nativeType ?? undefined,
    description: meaning?.description ?? undefined,
    transformLogic: meaning?.expression?.text,
    customProperties: customProperties({
      unit: meaning?.units.join(', '),
      currency: meaning?.currencies.join(', '),
      glossaryTerms: meaning?.terms.length ? meaning.terms.map(({ urn }) => urn) : undefined,
    }),
  };
}

function logicalTypeOf({ nativeType, type }: PromisedColumn, grammar: string): string | undefined {
  const parsed = parseType(nativeType ?? '', grammar);
  const isWhole =
    parsed?.family === 'exact' && parsed.scale === 0 && parsed.bound !== null && !parsed.isAssumed;
  return isWhole ? 'integer' : LOGICAL_TYPES[parsed?.family ?? type];
}

function customProperties(values: Record<string, unknown>): object[] | undefined {
  const given = Object.entries(values).flatMap(([property, value]) => (value ? [{ property, value }] : []));
  return given.length > 0 ? given : undefined;
}
