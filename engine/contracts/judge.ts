import { ColumnLookup } from '@/engine/catalog/column-lookup';
import type { PromisedColumn } from '@/engine/catalog/contracts/clause';
import type { Contract } from '@/engine/catalog/contracts/contract';
import { isModel } from '@/engine/catalog/siblings';
import type { Catalog, Column } from '@/engine/catalog/types';
import { grammarOf, ownColumnsOf } from '@/engine/change/diff-schema';
import { checkType } from './check-type';
import { type BrokenPin, brokenPins, isComparable, pinOf } from './pins';

/** One broken promise. `fault` follows the column's name: "is missing". */
export type Breach = { contract: Contract; name: string; fault: string } & (
  | { kind: 'missing'; promised: PromisedColumn }
  | { kind: 'type' | BrokenPin['kind']; promised: PromisedColumn; column: Column }
  | { kind: 'extra'; column: Column }
);

/** Why a contract cannot be judged, or not wholly. Each follows "3 tables have". */
export const DOUBTS = {
  gone: 'a contract, and no longer a place in the catalog.',
  'no-schema': 'a contract, and no schema from the warehouse to hold it against.',
  'unknown-type': 'a column whose type cannot be compared with its contract.',
  'hidden-field': 'a contract on a nested field that the schema does not list.',
  'unknown-meaning': 'a pinned description, unit or expression that the catalog no longer gives.',
  'not-built':
    'other columns or types than the contract in the dbt project, which may not have been built there yet.',
} as const;

export interface Doubt {
  why: keyof typeof DOUBTS;
  /** The column's, or null for the whole table. */
  name: string | null;
}

export interface Judgement {
  breaches: Breach[];
  doubts: Doubt[];
}

export function judge(contract: Contract, catalog: Catalog): Judgement {
  const { asset, entity, origin } = contract;
  const doubt = (why: Doubt['why']): Judgement => ({ breaches: [], doubts: [{ why, name: null }] });
  if (asset.presence !== 'live') return doubt('gone');
  // dbt's list of columns may be only those that somebody documented.
  const isHearsay = asset.schemaOrigin === 'model' && !isModel(entity);
  if (!asset.hasSchema || isHearsay || asset.unreadable.includes('schemaMetadata')) return doubt('no-schema');

  const columns = ownColumnsOf(asset);
  const lookup = new ColumnLookup(columns);
  const parts = contract.columns.map((promised): Partial<Judgement> => {
    const column = lookup.find(promised.name);
    return column
      ? judgeColumn(contract, promised, column, catalog)
      : judgeAbsence(contract, promised, columns);
  });
  const breaches = [...parts.flatMap((part) => part.breaches ?? []), ...extrasOf(contract, columns)];
  // A pull request changes a model and its contract together, while the warehouse still has the old table.
  if (breaches.length > 0 && origin === 'project' && asset.schemaOrigin === 'table')
    return doubt('not-built');
  return { breaches, doubts: parts.flatMap((part) => part.doubts ?? []) };
}

function judgeAbsence(contract: Contract, promised: PromisedColumn, columns: Column[]): Partial<Judgement> {
  const { name } = promised;
  const isFolded = (parent: Column): boolean =>
    name.toLowerCase().startsWith(`${parent.name.toLowerCase()}.`) &&
    !columns.some((other) => other.name.startsWith(`${parent.name}.`));
  // dbt may declare a struct by its fields alone, and a connector may list a struct's fields without it.
  const hasFields = columns.some((column) => column.name.toLowerCase().startsWith(`${name.toLowerCase()}.`));
  if (contract.allowsMissing || hasFields) return {};
  if (columns.some(isFolded)) return { doubts: [{ why: 'hidden-field', name }] };
  return { breaches: [{ kind: 'missing', contract, name, promised, fault: 'is missing' }] };
}

function judgeColumn(
  contract: Contract,
  promised: PromisedColumn,
  column: Column,
  catalog: Catalog,
): Judgement {
  const { breaches, doubts }: Judgement = { breaches: [], doubts: [] };
  const breach = { contract, promised, column, name: column.name };
  const change = checkType(promised, column, grammarOf(contract.asset), contract.origin);
  if (change.verdict === 'unknown') doubts.push({ why: 'unknown-type', name: column.name });
  if ('harm' in change) {
    const [is, was] = [column, promised].map(({ nativeType, type }) => nativeType ?? type);
    breaches.push({ ...breach, kind: 'type', fault: `is ${is}, not ${was}, so ${change.harm}` });
  }

  const pinned = contract.meanings.get(promised.name);
  if (pinned) {
    const now = pinOf(column, catalog);
    if (!isComparable(pinned, now)) doubts.push({ why: 'unknown-meaning', name: column.name });
    breaches.push(...brokenPins(pinned, now, column).map((change) => ({ ...breach, ...change })));
  }
  return { breaches, doubts };
}

/** Only whole columns count, since connectors differ in whether they list the fields within one. */
function extrasOf(contract: Contract, columns: Column[]): Breach[] {
  if (contract.allowsExtra) return [];
  const outermost = (name: string): string => name.toLowerCase().replace(/\..*/s, '');
  const allowed = new Set(contract.columns.map(({ name }) => outermost(name)));
  return columns
    .filter(({ name }) => !allowed.has(outermost(name)))
    .map((column) => ({
      kind: 'extra',
      contract,
      column,
      name: column.name,
      fault: 'is not in the contract',
    }));
}
