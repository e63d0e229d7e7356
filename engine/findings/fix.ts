import * as z from 'zod';
import type { Asset, Column } from '@/engine/catalog/types';
import type { Roster } from './roster';

/** A tag or a term. A tag that the catalog lacks is created first. */
const label = z.object({ urn: z.string(), name: z.string() });
const owner = z.object({ urn: z.string(), name: z.string(), evidence: z.array(z.string()) });

/** Work on production code, which a person downloads and reviews. It is never applied. */
export const proposalFileSchema = z.object({
  name: z.string(),
  /** One sentence on what it does. */
  purpose: z.string(),
  text: z.string(),
});

/** A detector's fix holds the catalog's own assets and columns, and a stored one only names them. */
export function catalogFixSchema<AnAsset, AColumn>(asset: z.ZodType<AnAsset>, column: z.ZodType<AColumn>) {
  const assets = z.array(asset);
  /** A root column with its copies. */
  const group = z.object({
    root: column,
    label,
    /** Says which class it is, where that is known and `label` does not say so. */
    classLabel: label.optional(),
    unlabelled: z.array(column),
    /** The labels that call it personal, which go if it is not. */
    labelled: z.array(z.object({ column, label })),
  });
  const suggestions = z.array(owner.extend({ assets }));
  const deprecation = z.object({ assets, replacement: asset, note: z.string() });
  return z.discriminatedUnion('kind', [
    z.object({ kind: z.literal('label'), groups: z.array(group) }),
    // For labels that disagree. A person decides: label the copies, or declare a column not personal.
    z.object({ kind: z.literal('unlabel'), groups: z.array(group) }),
    // Each label goes on each whole asset, such as a model.
    z.object({ kind: z.literal('label-asset'), assets, labels: z.array(label) }),
    z.object({ kind: z.literal('owner'), assets, suggestions, alternatives: z.array(owner) }),
    // Each date shard has a replacement of its own, and those after the first are in `others`.
    deprecation.extend({ kind: z.literal('deprecate'), others: z.array(deprecation).optional() }),
  ]);
}

/** A change to the catalog after which the detector should fall silent. */
export type CatalogFix<AnAsset = Asset, AColumn = Column> = z.output<
  ReturnType<typeof catalogFixSchema<AnAsset, AColumn>>
>;
type FixOf<Kind, Target> = Extract<CatalogFix<Target, Target>, { kind: Kind }>;
export type LabelGroup<AColumn> = FixOf<'label', AColumn>['groups'][number];
export type Deprecation<AnAsset> = Omit<FixOf<'deprecate', AnAsset>, 'kind' | 'others'>;
export type LabelChoice = z.output<typeof label>;
export type OwnerCandidate = z.output<typeof owner>;
export type OwnerSuggestion<AnAsset> = OwnerCandidate & { assets: AnAsset[] };
export type ProposalFile = z.output<typeof proposalFileSchema>;

/** What a detector proposes for a finding. Ways to record it, such as an incident, are added for every finding. */
export interface Fix {
  catalog?: CatalogFix;
  files?: ProposalFile[];
  /** A tag that warns the asset's users while the finding stands, such as Stale. */
  warning?: { name: string; definition: string };
  /** More assets that get the warning, the property and the link, such as the models above a changed column. */
  alsoMarks?: Asset[];
}

export type FixMaker = (roster: Roster) => Fix;

export const FIX_TITLES = {
  label: 'Label columns',
  unlabel: 'Settle labels that disagree',
  'label-asset': 'Label a model',
  owner: 'Assign an owner',
  deprecate: 'Deprecate copies',
  record: 'Record in the catalog',
} satisfies Record<CatalogFix['kind'] | 'record', string>;

/** `record` changes the catalog and fixes nothing. */
export type FixKind = keyof typeof FIX_TITLES;
