import type { Asset, Column, Label } from '@/engine/catalog/types';

/** A tag or term. `definition` is there when the catalog may lack it, and it must be created first. */
export interface LabelChoice extends Pick<Label, 'urn' | 'name'> {
  definition?: string;
}

export interface OwnerSuggestion {
  urn: string;
  name: string;
  evidence: string[];
}

/** Work on production code, which a person downloads and reviews. It is never applied. */
export interface ProposalFile {
  name: string;
  /** One sentence on what it does. */
  purpose: string;
  text: string;
}

/** A change to the catalog after which the detector should fall silent. */
export type CatalogFix =
  | {
      kind: 'label';
      label: LabelChoice;
      /** Each root column with its unlabelled copies, and the labels that call them personal. */
      groups: { root: Column; columns: Column[]; labelled: { column: Column; label: Label }[] }[];
    }
  | { kind: 'unlabel'; labelled: { column: Column; label: Label }[] }
  | { kind: 'owner'; assets: Asset[]; suggestions: OwnerSuggestion[] }
  | { kind: 'deprecate'; assets: Asset[]; replacement: Asset; note: string };

/** What a detector proposes for a finding. Ways to record it, such as an incident, are added for every finding. */
export interface Fix {
  catalog?: CatalogFix;
  files?: ProposalFile[];
  /** A tag that warns the asset's users while the finding stands, such as Stale. */
  warning?: { name: string; definition: string };
}
