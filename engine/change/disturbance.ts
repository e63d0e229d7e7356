import { mention } from '@/engine/catalog/asset-summary';
import { ColumnLookup } from '@/engine/catalog/column-lookup';
import type { Asset, Column, ColumnType } from '@/engine/catalog/types';
import { LineamentError } from '@/engine/errors';
import { capitalize, truncate } from '@/engine/util/prose';
import { compareTypes, type TypeChange } from './compare-types';
import { grammarOf } from './diff-schema';
import type { Disturbance } from './impact/hit';
import type { ProposedChange } from './proposed-change';
import { parseType, type SqlType } from './sql-type';

const CLASSES: Partial<Record<SqlType['family'], ColumnType>> = {
  text: 'string',
  bytes: 'bytes',
  exact: 'number',
  float: 'number',
  boolean: 'boolean',
  date: 'date',
  time: 'date',
  timestamp: 'date',
  array: 'nested',
  struct: 'nested',
  map: 'nested',
};

/** A struct takes its fields with it. */
export function withFields(column: Column): Column[] {
  return [column, ...column.asset.columns.filter(({ name }) => name.startsWith(`${column.name}.`))];
}

/** Null for a change that every old value survives. */
export function disturbanceOf(
  column: Column,
  change: Exclude<ProposedChange, { kind: 'add' }>,
): Disturbance | null {
  const columns = withFields(column);
  switch (change.kind) {
    case 'drop':
      return { kind: 'dropped', columns };
    case 'rename':
      if (change.to === column.name)
        throw new LineamentError('bad-input', `${column.name} has that name already.`);
      refuseTakenName(column.asset, change.to, column);
      return { kind: 'renamed', columns };
    case 'redefine':
      return {
        kind: 'altered',
        columns,
        effect: 'silent-break',
        how: `Its meaning changes: ${sentenceOf(change.meaning)}`,
      };
    case 'retype': {
      const grammar = grammarOf(column.asset);
      const family = parseType(change.to, grammar)?.family;
      const after = { nativeType: change.to, type: (family && CLASSES[family]) ?? 'unknown' };
      return retypeOf(column, change.to, compareTypes(column, after, grammar));
    }
  }
}

export function retypeOf(column: Column, to: string | null, change: TypeChange): Disturbance | null {
  const columns = withFields(column);
  if ('harm' in change)
    return { kind: 'altered', columns, effect: 'silent-break', how: `${capitalize(change.harm)}.` };
  if (change.verdict !== 'unknown') return null;
  const how = column.nativeType
    ? `${column.nativeType} and ${to} cannot be compared.`
    : 'The catalog does not hold its present type.';
  return { kind: 'altered', columns, effect: 'unconfirmed', how };
}

export function refuseTakenName(table: Asset, name: string, own?: Column): void {
  const holder = new ColumnLookup(table.columns).find(name);
  if (holder && holder !== own)
    throw new LineamentError('bad-input', `${mention(table)} has a column ${holder.name} already.`);
}

function sentenceOf(text: string): string {
  return truncate(text, 200).replace(/[^.!?…]$/, '$&.');
}
