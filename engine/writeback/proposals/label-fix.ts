import { memoize, unique } from '@/engine/base/collections';
import type { Catalog, Column, Label } from '@/engine/catalog/types';
import type { FixMaker } from '@/engine/findings/fix';
import type { Roster } from '@/engine/findings/roster';
import type { Policy } from '@/engine/policy/policy';
import type { ColumnReader } from '@/engine/privacy/column-reader';
import type { CopyTree } from '@/engine/privacy/copy-trees';
import { createClassLabeller } from './class-label';
import { knownLabels, personalLabel } from './personal-label';

/** All that a fix needs to know of one tree of copies. */
export interface LabelNeed extends Pick<CopyTree, 'root' | 'unlabelled' | 'category' | 'witness'> {
  /** The labels that call it personal. */
  labelled: { column: Column; label: Label }[];
  /** Every label in the tree. */
  held: Label[];
}

export function labelNeedOf(
  { root, trail, unlabelled, category, witness }: CopyTree,
  reader: ColumnReader,
): LabelNeed {
  const all = [...trail.keys()]
    .filter(({ labels }) => labels.length > 0)
    .flatMap((column) => column.labels.map((label) => ({ column, label })));
  return {
    ...{ root, unlabelled, category, witness },
    labelled: all.filter(({ label }) => reader.labels.meaningOf(label) === 'personal'),
    held: unique(all.map(({ label }) => label)),
  };
}

/** A copy gets the label that its original has, and anything else the organisation's general one. Each gets its class too. */
export function createLabelFixer(
  catalog: Catalog,
  policy: Policy['pii'],
  reader: ColumnReader,
): (kind: 'label' | 'unlabel', needs: readonly LabelNeed[]) => FixMaker {
  const generalLabel = memoize((roster: Roster) => personalLabel(catalog, roster, policy));
  const classLabeller = memoize((roster: Roster) =>
    createClassLabeller(knownLabels(catalog, roster), reader),
  );

  return (kind, needs) => (roster) => ({
    catalog: {
      kind,
      groups: needs.map(({ root, unlabelled, category, witness, labelled, held }) => {
        const general = generalLabel(roster);
        const isGeneralRight =
          policy.labelToAdd !== '' || labelled.some(({ label }) => label.urn === general.urn);
        const label = isGeneralRight ? general : (labelled[0]?.label ?? general);
        const ofClass = classLabeller(roster)(category, witness.name, held);
        return {
          root,
          unlabelled,
          labelled,
          label,
          ...(ofClass && ofClass.urn !== label.urn && { classLabel: ofClass }),
        };
      }),
    },
  });
}
