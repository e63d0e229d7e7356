import { uniqueBy } from '@/engine/base/collections';
import { truncate } from '@/engine/base/prose';
import type { Column } from '@/engine/catalog/types';
import type { Draft } from '@/engine/findings/detector';
import type { Change, Shift } from './shifts';

/** It follows the name of a column or a table. */
export function headlineOf(change: Change): string {
  if (change.kind === 'expression')
    return change.isOfRows ? 'is made from other rows' : 'is computed differently';
  return `changed its ${change.kind} from ${change.from} to ${change.to}`;
}

export function sentenceOf(change: Change): string {
  return `${headlineOf(change)}.${change.kind === 'expression' ? ` ${change.sentence}` : ''}`;
}

/** Equal while the change is the same, so that an accepted one reopens when the column changes again. */
export function extentOf({ name }: Column, change: Change): string {
  const outcome = change.kind === 'expression' ? `expression ${change.to.slice(0, 6)}` : change.to;
  return `the change of ${name} to ${outcome}`;
}

export function evidenceOf({ column, changes }: Shift): Draft['evidence'] {
  return changes.map((change) => {
    const isDescribed = (change.kind === 'unit' || change.kind === 'currency') && column.description;
    const quotation = isDescribed
      ? ` Its description is now “${truncate(column.description ?? '', 200)}”`
      : '';
    return { at: column, text: `It ${sentenceOf(change)}${quotation}` };
  });
}

export function comparisonsOf(family: readonly Shift[]): Pick<Draft, 'comparisons'> {
  const redefined = family.flatMap(({ column, changes }) =>
    changes.flatMap((change) => (change.kind === 'expression' ? { column, change } : [])),
  );
  if (redefined.length === 0) return {};
  return {
    comparisons: uniqueBy(redefined, ({ change }) => change.signature).map(({ column, change }) => ({
      title: column.name,
      sides: ['Before', 'Now'],
      rows: change.rows,
    })),
  };
}
