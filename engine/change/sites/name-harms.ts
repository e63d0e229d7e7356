import type { SiteKind } from '@/engine/catalog/dbt/site';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { hasColumn, isSameName } from '@/engine/change/current-columns';
import { grammarOf } from '../diff-schema';
import { classOf } from '../type-class';
import { convertsText } from '../typed-uses';
import { hasUse, type SiteReading } from './read-site';
import type { ColumnEvent, Rule } from './site-event';

const ANSWERS_QUERIES: readonly SiteKind[] = ['semantic-model', 'metric', 'saved-query'];

/** The rule for a site that names the columns which it reads. */
export const byName: Rule = (event, reading, table, catalog) => {
  const { name } = event;
  const column = `${table.name}.${name}`;
  if (changesCount(event, reading, table, catalog))
    return [
      'hard-break',
      `takes the columns of ${table.name} by position, and their number changes with ${name}.`,
    ];
  if (event.kind === 'gained') {
    const isAmbiguous = hasUse(reading, table, name, 'bare', 'ambiguous');
    return (
      isAmbiguous && ['hard-break', `names ${name} without its table, and ${column} makes that ambiguous.`]
    );
  }
  if (event.kind === 'lost' && hasUse(reading, table, name, 'needed', 'outer'))
    return ['hard-break', `names ${column}, which ${event.how}.`];
  if (event.kind !== 'lost' && event.effect === null) return null;
  if (reading.mentions(table, name))
    return ['unconfirmed', `mentions ${name} in code that was not analysed, and may mean ${column}.`];
  if (event.kind === 'lost' || !event.effect) return null;
  const feelsIt =
    event.kind === 'retyped'
      ? mindsType(event, reading, table)
      : ANSWERS_QUERIES.includes(reading.site.kind) && hasUse(reading, table, name, 'needed');
  return feelsIt && [event.effect, `uses ${column}. ${event.how}`];
};

/** In a head, which has the change already, a UNION shows for itself whether it still lines up. A hook's table may not. */
function changesCount(event: ColumnEvent, reading: SiteReading, table: Asset, catalog: Catalog): boolean {
  const isResized =
    event.kind === 'gained' ? !event.isRename : event.kind === 'lost' && event.newName === undefined;
  if (!isResized || event.name.includes('.') || !hasUse(reading, table, '*', 'counted')) return false;
  const isToCome = hasColumn(catalog, table, event.name) === (event.kind === 'lost');
  return (
    isToCome || reading.uses.some(({ how, operation }) => how === 'counted' && operation === 'unchecked')
  );
}

function mindsType(
  event: ColumnEvent & { kind: 'retyped' },
  { site, uses }: SiteReading,
  table: Asset,
): boolean {
  const grammar = grammarOf(table);
  if (site.takesText && classOf(event.type ?? '', grammar) === 'string') return false;
  return uses
    .filter(({ name, tables }) => isSameName(name, event.name) && tables.includes(table))
    .some(({ how, operation = '' }) => {
      // A measure adds up what its query yields, and a hook stores it, which converts it.
      if (how === 'yielded')
        return site.kind === 'semantic-model' || (site.kind === 'hook' && !event.keepsValues);
      return how === 'typed' && !(event.keepsValues && convertsText(operation, grammar));
    });
}
