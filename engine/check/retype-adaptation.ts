import { isColumn } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import { isSameName } from '@/engine/change/current-columns';
import { grammarOf } from '@/engine/change/diff-schema';
import { readingsOf } from '@/engine/change/impact/readings';
import { classOf } from '@/engine/change/type-class';
import { columnsHandedOnBy, convertsText, typedUsesIn } from '@/engine/change/typed-uses';
import type { TableColumn } from '@/engine/sql/term';
import type { Pairing } from './builds';
import type { Difference } from './find-changes';

const COPIED = 'copy';

/** One side's reader, and the column that it reads. */
type Side = readonly [reader: Asset, table: Asset, column: string];

/**
 * Whether a place that reads a retyped column no longer minds. Text holds every old value, so a place that only
 * counts it, or converts it back, never did. Otherwise the pull request must have changed what the place does with it.
 */
export function isAtEaseWithType(
  { base, head }: Pairing,
  retype: Difference & { kind: 'retype' },
  place: Vertex,
  sides: { before: Side; after: Side; isEdited: boolean },
): boolean {
  // No cast brings back what a narrower type has lost.
  if (retype.change.verdict === 'narrows') return false;
  const before = usesOf(base.own, sides.before, place);
  const after = usesOf(head.own, sides.after, place);
  if (!before || !after) return sides.isEdited;
  const grammar = grammarOf(retype.table);
  const becomesText =
    classOf(retype.after ?? '', grammar) === 'string' && retype.change.verdict === 'changes-family';
  const minded = after.filter((use) => !retype.keepsValues || !convertsText(use, grammar));
  if (minded.length === 0 && becomesText) return true;
  return sides.isEdited && !minded.some((use) => before.includes(use));
}

/** What an output, or a table's choice of rows, does with the column that depends on its type. Null without SQL. */
function usesOf(catalog: Catalog, [reader, table, name]: Side, place: Vertex): string[] | null {
  const statements = readingsOf(catalog).factsOf(reader);
  if (statements.length === 0) return null;
  return statements.flatMap(({ outputs, rowSteps, columnOf }) => {
    const isIt = (source: TableColumn): boolean =>
      columnOf(source)?.asset === table && isSameName(source.name, name);
    const own = outputs.filter(({ column }) => isColumn(place) && isSameName(column.name, place.name));
    const terms = isColumn(place) ? own.map(({ term }) => term) : rowSteps;
    const uses = [...typedUsesIn(terms, grammarOf(table))].flatMap(([source, names]) =>
      isIt(source) ? names : [],
    );
    return own.some(({ term }) => columnsHandedOnBy(term).some(isIt)) ? [...uses, COPIED] : uses;
  });
}
