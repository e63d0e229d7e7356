import type { Aggregation, Reference, StarUse } from '../resolve/analysis';
import type { BareName, FieldRead, MissingName } from '../resolve/name-facts';
import { column, count, flag, json, list, orElse, pair, record, table, term, text, word } from './codec';
import type { StatementLineage, StatementNames, StatementTerms, TracedOutput } from './trace';

// How each part of a traced statement is stored.

const span = orElse(pair(count), undefined);
const terms = list(term);

export const LINEAGE = record<StatementLineage>({
  target: json(),
  namespace: orElse(list(text), undefined),
  isExport: flag,
  isIdle: flag,
  tables: list(table),
  outputs: list(
    record<TracedOutput>({
      name: orElse(text, null),
      key: orElse(text, null),
      starred: list(column),
      expression: text,
      sources: list(record<TracedOutput['sources'][number]>({ column, passage: word() })),
    }),
  ),
  opaques: list(text),
  indirect: list(record({ column, expression: text })),
  passive: list(record({ column, clause: text })),
  named: list(column),
  joins: list(pair(column)),
  blindSpots: list(text),
  doubts: list(record({ table, name: text, reason: text })),
});

export const TERMS = record<StatementTerms>({
  outputs: list(record<StatementTerms['outputs'][number]>({ term, filters: terms })),
  groupings: list(terms),
  aggregations: list(record<Aggregation>({ values: terms, carried: terms, keys: terms, filters: terms })),
  rowSteps: terms,
});

const namesInTables = list(record<MissingName>({ name: text, span, tables: list(table) }));

export const NAMES = record<StatementNames>({
  references: list(record<Reference>({ column, span })),
  starUses: list(record<StarUse>({ table, into: word() })),
  fieldReads: list(record<FieldRead>({ column, path: list(text) })),
  bareNames: list(
    record<BareName>({
      name: text,
      span,
      rivals: list(record<BareName['rivals'][number]>({ table, effect: word() })),
    }),
  ),
  ambiguities: namesInTables,
  missing: namesInTables,
  flaws: list(text),
});
