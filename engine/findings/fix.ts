import type { Asset, Column, Label } from '@/engine/catalog/types';
import type { Roster } from './roster';

/** A tag or a term. A tag that the catalog lacks is created first. */
export type LabelChoice = Pick<Label, 'urn' | 'name'>;

export interface OwnerCandidate {
  urn: string;
  name: string;
  evidence: string[];
}

export interface OwnerSuggestion<AnAsset> extends OwnerCandidate {
  assets: AnAsset[];
}

/** Work on production code, which a person downloads and reviews. It is never applied. */
export interface ProposalFile {
  name: string;
  /** One sentence on what it does. */
  purpose: string;
  text: string;
}

/** A root column with its copies. */
export interface LabelGroup<AColumn> {
  root: AColumn;
  label: LabelChoice;
  /** Says which class it is, where that is known and `label` does not say so. */
  classLabel?: LabelChoice;
  unlabelled: AColumn[];
  /** The labels that call it personal, which go if it is not. */
  labelled: { column: AColumn; label: LabelChoice }[];
}

export interface Deprecation<AnAsset> {
  assets: AnAsset[];
  replacement: AnAsset;
  note: string;
}

/** A change to the catalog after which the detector should fall silent. */
export type CatalogFix<AnAsset = Asset, AColumn = Column> =
  | { kind: 'label'; groups: LabelGroup<AColumn>[] }
  /** For labels that disagree. A person decides: label the copies, or declare a column not personal. */
  | { kind: 'unlabel'; groups: LabelGroup<AColumn>[] }
  /** Each label goes on each whole asset, such as a model. */
  | { kind: 'label-asset'; assets: AnAsset[]; labels: LabelChoice[] }
  | {
      kind: 'owner';
      assets: AnAsset[];
      suggestions: OwnerSuggestion<AnAsset>[];
      alternatives: OwnerCandidate[];
    }
  /** Each date shard has a replacement of its own, and those after the first are in `others`. */
  | ({ kind: 'deprecate'; others?: Deprecation<AnAsset>[] } & Deprecation<AnAsset>);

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
