import type { AssetSummary } from '@/engine/catalog/asset-summary';
import { hopKey, type Place } from '@/engine/catalog/place';
import type { Edge, EdgeKind } from '@/engine/catalog/types';
import type { Effect } from '@/engine/change/review';
import type { LabelMeaning } from '@/engine/privacy/label-reader';

/** A column as the console shows it. */
export interface Row {
  name: string;
  type: string | null;
  /** The label that decides whether it is personal data. */
  label: { name: string; meaning: LabelMeaning } | null;
  /** What a change under review does to it. */
  effect?: Effect;
}

export interface Card extends AssetSummary {
  lit: boolean;
  /** Only the columns on the lit path. */
  rows: Row[];
  columnCount: number;
  /** Neighbours that are not in the view. */
  moreUpstream: number;
  moreDownstream: number;
  /** What a change under review does to the whole asset. */
  effect?: Effect;
  /** It stands for a platform that the catalog cannot see into. */
  isDark?: boolean;
  /** Nothing says what it does with its input. */
  isOpaque?: boolean;
}

export interface Link {
  id: string;
  from: Place;
  to: Place;
  /** `table` is table-level lineage. `dangling` names a column that its schema lacks. `dark` leads to an unseen platform. */
  kind: EdgeKind | 'table' | 'dangling' | 'dark';
  /** `unconfirmed` may carry the lit column, but nothing proves it. */
  state: 'lit' | 'dimmed' | 'unconfirmed';
  origin: Edge['origin'];
  expression: string | null;
  confidence: number | null;
  /** The name of the job that declares it. */
  via: string | null;
  isAssumedCopy: boolean;
  effect?: Effect;
}

export interface GraphView {
  cards: Card[];
  links: Link[];
  /** The cards that the view is about. Folding works outwards from them. */
  anchors: string[];
}

/** A link that no column edge stands behind. */
export function plainLink(from: Place, to: Place, kind: Link['kind'], state: Link['state']): Link {
  const details = {
    origin: 'catalog',
    expression: null,
    confidence: null,
    via: null,
    isAssumedCopy: false,
  } as const;
  return { id: hopKey(from, to), from, to, kind, state, ...details };
}
