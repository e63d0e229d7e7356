import { capitalize } from '@/engine/base/prose';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Effect } from '../review';
import { byName } from './name-harms';
import { hasUse, type SiteReading, siteReadingsOf } from './read-site';
import type { ColumnEvent, Harm, SiteEvent } from './site-event';
import { TABLE_RULES } from './table-harms';

export interface SiteHarm extends Pick<SiteReading, 'site' | 'owner'> {
  effect: Effect;
  reason: string;
  /** The column that it is about. */
  name: string;
}

/** The sites that a change to a column breaks, or may. */
export function harmsOf(catalog: Catalog, table: Asset, event: SiteEvent): SiteHarm[] {
  const readings = siteReadingsOf(catalog)(table);
  // A hook or a query that was followed into its macros shows what they do with the name.
  const followed = readings
    .filter(
      (reading) =>
        /^(hook|jinja-query)$/.test(reading.site.kind) && hasUse(reading, table, event.name, 'needed'),
    )
    .map(({ site }) => site.node);
  return readings.flatMap((reading): SiteHarm | [] => {
    const { site, owner } = reading;
    if (/^(jinja|macro)$/.test(site.kind) && followed.includes(site.node)) return [];
    const harm = isAboutColumn(event)
      ? (TABLE_RULES[site.kind] ?? byName)(event, reading, table, catalog)
      : ofTable(event, reading, table);
    if (!harm) return [];
    return { site, owner, effect: harm[0], reason: `${capitalize(site.title)} ${harm[1]}`, name: event.name };
  });
}

function isAboutColumn(event: SiteEvent): event is ColumnEvent {
  return event.kind !== 'gone' && event.kind !== 'unknown';
}

/** dbt itself refuses a project that refers to a table which is gone. */
function ofTable({ kind }: SiteEvent, { site, uses }: SiteReading, table: Asset): Harm {
  if (site.kind === 'public-model') return ['unconfirmed', 'may be read by other dbt projects.'];
  const isRead = uses.some(({ how, tables }) => how === 'needed' && tables.includes(table));
  return (
    kind === 'unknown' && isRead && ['unconfirmed', `names columns of ${table.name}, which are not known.`]
  );
}
