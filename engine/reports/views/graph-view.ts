import * as z from 'zod';
import { hopKey, type Place } from '@/engine/catalog/place';
import { assetSummarySchema, placeSchema } from '@/engine/catalog/summary-schemas';
import { EDGE_KINDS } from '@/engine/catalog/types';
import { EFFECTS } from '@/engine/change/review';
import { LABEL_MEANINGS } from '@/engine/privacy/label-reader';

/** What a change under review does to a column, a whole asset or a link. */
const effect = z.enum(EFFECTS).optional();

/** A column as the console shows it. */
const rowSchema = z.object({
  name: z.string(),
  type: z.string().nullable(),
  /** The label that decides whether it is personal data. */
  label: z.object({ name: z.string(), meaning: z.enum(LABEL_MEANINGS) }).nullable(),
  effect,
});

const cardSchema = assetSummarySchema.extend({
  /** Its schema or folder, outermost first. The graph groups by it. */
  folder: z.array(z.string()).optional(),
  lit: z.boolean(),
  /** Only the columns on the lit path. */
  rows: z.array(rowSchema),
  columnCount: z.number(),
  /** Neighbours that are not in the view. */
  moreUpstream: z.number(),
  moreDownstream: z.number(),
  effect,
  /** It stands for a platform that the catalog cannot see into. */
  isDark: z.boolean().optional(),
  /** Nothing says what it does with its input. */
  isOpaque: z.boolean().optional(),
});

const linkSchema = z.object({
  id: z.string(),
  from: placeSchema,
  to: placeSchema,
  /**
   * `table` is table-level lineage. `dangling` names a column that its schema lacks. `dark` leads to an unseen platform.
   * `omitted` is no edge, and stands for the middle of a very long path.
   */
  kind: z.enum([...EDGE_KINDS, 'table', 'dangling', 'dark', 'omitted']),
  omittedSteps: z.number().optional(),
  /** `unconfirmed` may carry the lit column, but nothing proves it. */
  state: z.enum(['lit', 'dimmed', 'unconfirmed']),
  origin: z.enum(['catalog', 'sql']),
  expression: z.string().nullable(),
  confidence: z.number().nullable(),
  /** The name of the job that declares it. */
  via: z.string().nullable(),
  isAssumedCopy: z.boolean(),
  effect,
});

export const graphViewSchema = z.object({
  cards: z.array(cardSchema),
  links: z.array(linkSchema),
  /** The cards that the view is about. The graph works outwards from them. */
  anchors: z.array(z.string()),
});

export type Row = z.output<typeof rowSchema>;
export type Card = z.output<typeof cardSchema>;
export type Link = z.output<typeof linkSchema>;
export type GraphView = z.output<typeof graphViewSchema>;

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
