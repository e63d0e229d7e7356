import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Effect } from '../review';
import type { SiteReading } from './read-site';

/** What happens to one column of a table. A rename is a loss and a gain. */
export type ColumnEvent = { name: string } & (
  | { kind: 'lost'; how: string; newName?: string }
  | { kind: 'gained'; isRename?: boolean }
  /** `effect` is null where every old value survives. `how` is a sentence. */
  | { kind: 'retyped'; type: string | null; effect: Effect | null; how: string; keepsValues?: boolean }
  | { kind: 'redefined'; effect: Effect; how: string }
);

/** Or to the table, which then has the name: it is gone, or its columns are no longer known. */
export type SiteEvent = ColumnEvent | { kind: 'gone' | 'unknown'; name: string };

/** An effect, and the rest of a sentence that opens with the site's title. */
export type Harm = [Effect, string] | false | null;

/** What an event does to the sites of one kind. */
export type Rule = (event: ColumnEvent, reading: SiteReading, table: Asset, catalog: Catalog) => Harm;
