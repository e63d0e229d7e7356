import { placeKey, placeOf } from '@/engine/catalog/place';
import type { Column } from '@/engine/catalog/types';
import { type Trail, walk } from '@/engine/graph/walk';
import { compareText } from '@/engine/util/collections';
import type { ColumnReader } from './column-reader';
import { identifiesAlone, type PersonalKind } from './vocabulary';

/** A root column with all its copies, and what they say together. */
export interface CopyTree {
  root: Column;
  trail: Trail<Column>;
  /** `disputed` is a lone label that nothing else agrees with. */
  verdict: 'personal' | 'disputed';
  /** The column that shows it best, and how. */
  witness: Column;
  basis: 'label' | 'name' | 'description' | 'exception';
  kind: PersonalKind | null;
  unlabelled: Column[];
}

/** Every tree of copies that holds some evidence of personal data. */
export function findCopyTrees(reader: ColumnReader): CopyTree[] {
  const { evidence } = reader;
  const ancestry = [...walk(evidence, (column) => reader.originalsOf(column)).keys()];
  const covered = new Set<Column>();
  const trails: Trail<Column>[] = [];
  const grow = (root: Column): void => {
    const trail = walk([root], (column) => reader.copiesOf(column));
    for (const column of trail.keys()) covered.add(column);
    trails.push(trail);
  };

  for (const column of ancestry) if (reader.originalsOf(column).length === 0) grow(column);
  for (const column of evidence) if (!covered.has(column)) grow(rootOfCycleAbove(column, reader));
  return trails.flatMap((trail) => judge(trail, reader) ?? []);
}

/** A cycle has no start, so its first member by name stands in, whichever member leads to it. */
function rootOfCycleAbove(column: Column, reader: ColumnReader): Column {
  const stepUp = (step: Column): Column[] => reader.originalsOf(step).slice(0, 1);
  const onCycle = [...walk([column], stepUp).keys()].at(-1) ?? column;
  const cycle = [...walk([onCycle], stepUp).keys()];
  return cycle.reduce((first, next) =>
    compareText(placeKey(placeOf(next)), placeKey(placeOf(first))) < 0 ? next : first,
  );
}

function judge(trail: Trail<Column>, reader: ColumnReader): CopyTree | null {
  const members = [...trail.keys()];
  const [root] = members;
  if (!root) return null;
  const nameOf = (column: Column) => reader.signsOf(column).name;
  const labelled = members.filter((column) => reader.isLabelledPersonal(column));
  const named = members.find((column) => nameOf(column)?.verdict === 'personal');
  const described = members.find((column) => reader.signsOf(column).quote !== null);
  const agreeing = named ?? members.find((column) => nameOf(column)?.verdict === 'agrees');
  const tree = {
    root,
    trail,
    kind: (agreeing && nameOf(agreeing)?.kind) ?? null,
    unlabelled: members.filter((column) => reader.signsOf(column).label === null),
  };

  const forced = members.find((column) => reader.signsOf(column).ruling?.isPersonal);
  if (forced) return { ...tree, verdict: 'personal', witness: forced, basis: 'exception' };
  const [witness] = labelled;
  if (witness) {
    const isBacked =
      agreeing !== undefined ||
      described !== undefined ||
      labelled.some(({ asset }) => asset !== witness.asset) ||
      isVouchedFor(witness, reader);
    return { ...tree, verdict: isBacked ? 'personal' : 'disputed', witness, basis: 'label' };
  }
  if (reader.isCleared(root)) return null;
  if (described) return { ...tree, verdict: 'personal', witness: described, basis: 'description' };
  if (!named) return null;
  // A postcode copied into a table of totals has left its person behind.
  const unlabelled = tree.unlabelled.filter(
    (column) =>
      identifiesAlone(tree.kind) ||
      nameOf(column)?.verdict === 'personal' ||
      reader.names.tableOf(column.asset).hasPerson,
  );
  return { ...tree, unlabelled, verdict: 'personal', witness: named, basis: 'name' };
}

/** A table of people vouches for its attributes, and a name that merely lacks its context agrees too. */
function isVouchedFor(column: Column, reader: ColumnReader): boolean {
  const { names } = reader;
  if (names.tableOf(column.asset).subject === 'people') return !names.isOtherKey(column);
  const kind = reader.signsOf(column).name?.kind;
  return kind !== undefined && kind !== 'name' && !names.listsThings(column.asset);
}
