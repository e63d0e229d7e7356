import { LineamentError } from '@/engine/base/errors';
import { capitalize, truncate } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import { lookupOf } from '@/engine/catalog/column-lookup';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { typesOf } from './column-types';
import { compareTypes, type TypeChange } from './compare-types';
import { grammarOf } from './diff-schema';
import type { UpstreamChange } from './impact/hit';
import type { ProposedChange } from './proposed-change';
import { typedAs } from './type-class';

/** A struct takes its fields with it. */
export function withFields(column: Column): Column[] {
  return [column, ...column.asset.columns.filter(({ name }) => name.startsWith(`${column.name}.`))];
}

export function disturbanceOf(
  catalog: Catalog,
  column: Column,
  change: Exclude<ProposedChange, { kind: 'add' }>,
): UpstreamChange {
  const columns = withFields(column);
  switch (change.kind) {
    case 'drop':
      return { kind: 'dropped', columns };
    case 'rename':
      if (change.to === column.name)
        throw new LineamentError('bad-input', `${column.name} has that name already.`);
      refuseTakenName(column.asset, change.to, column);
      return { kind: 'renamed', columns, to: change.to };
    case 'redefine':
      return {
        kind: 'altered',
        columns,
        effect: 'silent-break',
        how: `Its meaning changes: ${sentenceOf(change.meaning)}`,
      };
    case 'retype': {
      const grammar = grammarOf(column.asset);
      const after = typedAs(change.to, grammar);
      const before = {
        ...column,
        nativeType: column.nativeType ?? typesOf(catalog).stored(column)?.type ?? null,
      };
      return retypeOf(column, before.nativeType, change.to, compareTypes(before, after, grammar));
    }
  }
}

export function retypeOf(
  column: Column,
  from: string | null,
  type: string | null,
  change: TypeChange,
): UpstreamChange {
  const columns = withFields(column);
  if ('harm' in change)
    return { kind: 'altered', columns, type, effect: 'silent-break', how: `${capitalize(change.harm)}.` };
  if (change.verdict === 'widens') return { kind: 'widened', columns, type };
  if (change.verdict === 'same') return { kind: 'widened', columns: [], type };
  const how = from
    ? `${from} and ${type} cannot be compared.`
    : 'The catalog does not hold its present type.';
  return { kind: 'altered', columns, type, effect: 'unconfirmed', how };
}

export function refuseTakenName(table: Asset, name: string, own?: Column): void {
  const holder = lookupOf(table).find(name);
  if (holder && holder !== own)
    throw new LineamentError('bad-input', `${mention(table)} has a column ${holder.name} already.`);
}

function sentenceOf(text: string): string {
  return truncate(text, 200).replace(/[^.!?…]$/, '$&.');
}
