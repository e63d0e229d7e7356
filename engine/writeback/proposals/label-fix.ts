import { memoize } from '@/engine/base/collections';
import type { Catalog, Column, Label } from '@/engine/catalog/types';
import type { FixMaker } from '@/engine/findings/fix';
import type { Roster } from '@/engine/findings/roster';
import type { Policy } from '@/engine/policy/policy';
import type { ColumnReader } from '@/engine/privacy/column-reader';
import type { CopyTree } from '@/engine/privacy/copy-trees';
import { createClassLabeller } from './class-label';
import { knownLabels, personalLabel } from './personal-label';

/** A copy gets the label that its original has, and anything else the organisation's general one. Each gets its class too. */
export function createLabelFixer(
  catalog: Catalog,
  policy: Policy['pii'],
  reader: ColumnReader,
): (kind: 'label' | 'unlabel', trees: readonly CopyTree[]) => FixMaker {
  const generalLabel = memoize((roster: Roster) => personalLabel(catalog, roster, policy));
  const classLabeller = memoize((roster: Roster) =>
    createClassLabeller(knownLabels(catalog, roster), reader),
  );
  const personalLabelsOn = (column: Column): { column: Column; label: Label }[] =>
    column.labels
      .filter((label) => reader.labels.meaningOf(label) === 'personal')
      .map((label) => ({ column, label }));

  return (kind, trees) => (roster) => ({
    catalog: {
      kind,
      groups: trees.map(({ root, trail, unlabelled, category, witness }) => {
        const labelled = [...trail.keys()].flatMap(personalLabelsOn);
        const general = generalLabel(roster);
        const isGeneralRight =
          policy.labelToAdd !== '' || labelled.some(({ label }) => label.urn === general.urn);
        const label = isGeneralRight ? general : (labelled[0]?.label ?? general);
        const held = [...trail.keys()].flatMap(({ labels }) => labels);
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
