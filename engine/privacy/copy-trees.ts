import { append, compareText, concatAll, groupBy, memoize, NONE, once } from '@/engine/base/collections';
import { IdMap, memoizeById } from '@/engine/catalog/by-id';
import { type Trail, walk } from '@/engine/catalog/graph/walk';
import { placeKey, placeOf } from '@/engine/catalog/place';
import type { Catalog, Column } from '@/engine/catalog/types';
import { type Carry, carryNothing } from '@/engine/findings/carry';
import { CATEGORIES, type Category, harmRankOf, identifiesAlone, isEvent } from '@/engine/policy/categories';
import type { Exceptions } from '@/engine/policy/exceptions';
import type { Policy } from '@/engine/policy/policy';
import { ColumnReader } from './column-reader';
import { oncePerCatalog } from './readers';

/** A root column with all its copies and what is made from them, and what they say together. */
export interface CopyTree {
  root: Column;
  trail: Trail<Column>;
  /** `disputed` is a lone label that nothing else agrees with. */
  verdict: 'personal' | 'disputed';
  /** The column that shows it best, and how. */
  witness: Column;
  basis: 'label' | 'name' | 'description' | 'exception';
  /** `user` where nothing says more than that it is personal. */
  category: Category;
  unlabelled: Column[];
}

export interface Copies {
  reader: ColumnReader;
  trees: readonly CopyTree[];
}

/** Under the same exceptions, the detector and the register share one reading. */
export function copiesOf(
  catalog: Catalog,
  policy: Policy,
  exceptions: Exceptions,
  carry = carryNothing,
): Copies {
  const key = JSON.stringify(
    [...exceptions.forced, ...exceptions.suppressing].map(({ exception }) => exception),
  );
  return memoize<string, Copies>(
    () => readCopies(catalog, policy, exceptions, carry),
    readingsOf(catalog, policy),
  )(key);
}

const readingsOf = oncePerCatalog(() => new Map<string, Copies>());

function readCopies(catalog: Catalog, policy: Policy, exceptions: Exceptions, carry: Carry): Copies {
  const reader = new ColumnReader(catalog, policy, exceptions, carry);
  return { reader, trees: findCopyTrees(catalog, reader, carry) };
}

/** Every tree of copies that holds some evidence of personal data. */
function findCopyTrees({ columns }: Catalog, reader: ColumnReader, carry: Carry): CopyTree[] {
  const derivativesIn = memoize((category: Category) =>
    memoizeById(columns, (column) => [
      ...reader.derivativesOf(column, category),
      ...reader.classifier.decodingsOf(column).filter((decoding) => !reader.isDeclined(decoding)),
    ]),
  );
  const reached = new IdMap<Column, true>(columns);
  const treesIn = carry('trees', 'downstream', (_, roots: Column[]) => {
    const trees = roots.flatMap((root) => judge(walk([root], reader.copiesOf), reader) ?? []);
    for (const flow of flowsAmong(trees)) {
      reached.clear();
      for (const tree of flow) addDerivatives(tree, derivativesIn(tree.category), reached, reader);
    }
    return trees;
  });
  const roots = rootsOfEvidence(reader);
  const turns = new Map(roots.map((root, turn) => [root, turn]));
  const trees = [...groupBy(roots, ({ asset }) => asset)]
    .flatMap(([asset, own]) => treesIn(asset, own))
    .sort((a, b) => (turns.get(a.root) ?? 0) - (turns.get(b.root) ?? 0));
  const branches = branchesAmong(trees, columns);
  return trees.filter((tree) => !branches.has(tree));
}

/** The columns that the evidence is copied from, nearest first. */
function rootsOfEvidence(reader: ColumnReader): Column[] {
  const roots: Column[] = [];
  const copies = new Map<Column, Column[]>();
  walk(reader.evidence, (column) => {
    const originals = reader.originalsOf(column);
    if (originals.length === 0) roots.push(column);
    for (const original of originals) append(copies, original, column);
    return originals;
  });
  const below = (starts: Column[]): Iterable<Column> =>
    walk(starts, (column) => copies.get(column) ?? NONE).keys();
  const covered = new Set(below(roots));
  for (const column of reader.evidence) {
    if (covered.has(column)) continue;
    const root = rootOfCycleAbove(column, reader);
    roots.push(root);
    for (const copy of below([root])) covered.add(copy);
  }
  return roots;
}

/** Twenty-five diagnosis codes of one claim feed the same columns, which need to be proven only once. */
function flowsAmong(trees: readonly CopyTree[]): Iterable<CopyTree[]> {
  return groupBy(
    trees.filter(({ verdict }) => verdict === 'personal'),
    ({ root, category }) => `${root.asset.id} ${category}`,
  ).values();
}

/** Evidence counts only among copies, but the data goes on through any expression that keeps it. */
function addDerivatives(
  tree: CopyTree,
  derivativesOf: (column: Column) => readonly Column[],
  reached: IdMap<Column, true>,
  reader: ColumnReader,
): void {
  const { root, category, trail: copies } = tree;
  if ([...copies.keys()].some((column) => derivativesOf(column).length > 0))
    tree.trail = walk([root], (column) => [
      ...reader.copiesOf(column),
      ...derivativesOf(column).filter((derivative) => !reached.has(derivative)),
    ]);
  for (const column of tree.trail.keys()) {
    reached.set(column, true);
    if (
      tree.trail !== copies &&
      !copies.has(column) &&
      reader.signsOf(column).label === null &&
      staysPersonal(column, category, reader)
    )
      tree.unlabelled.push(column);
  }
}

/** `first_name || last_name` belongs to its sources' trees, and is no root, unless it holds something graver. */
function branchesAmong(trees: readonly CopyTree[], columns: readonly Column[]): Set<CopyTree> {
  const roots = new IdMap<Column, CopyTree>(columns);
  for (const tree of trees) roots.set(tree.root, tree);
  const branches = new Set<CopyTree>();
  for (const flow of flowsAmong(trees)) {
    const trunks = flow.filter((tree) => !branches.has(tree));
    const covered = once(() => new Set(concatAll(trunks.map(({ unlabelled }) => unlabelled))));
    for (const tree of trunks) {
      for (const column of branches.has(tree) ? [] : tree.trail.keys()) {
        const other = roots.get(column);
        if (!other || other === tree || harmRankOf(other.category) > harmRankOf(tree.category)) continue;
        // A tree of the same flow has left to this one what they share, and so cannot vouch for itself.
        const isCovered = flow.includes(other)
          ? other.unlabelled.every((one) => tree.trail.has(one))
          : other.unlabelled.every((one) => covered().has(one));
        if (isCovered) branches.add(other);
      }
    }
  }
  return branches;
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
  const labelled = members.filter((column) => reader.isLabelledPersonal(column));
  const claims = members.map((column) => reader.signsOf(column).claim);
  const named = members.find((column) => reader.signsOf(column).claim);
  const described = members.find((column) => reader.signsOf(column).quote !== null);
  const agreeing = members.find((column) => {
    const { name } = reader.signsOf(column);
    return name && ['fits', 'agrees'].includes(name.verdict) && !isEvent(name.category);
  });
  const classed = labelled.map((column) => reader.classifier.classOf(column));
  const category = gravestOf([claims, classed, [agreeing && reader.signsOf(agreeing).name]]);
  const tree = {
    root,
    trail,
    category,
    unlabelled: members.filter((column) => reader.signsOf(column).label === null),
  };

  const forced = members.find((column) => reader.signsOf(column).ruling?.isPersonal);
  if (forced) return { ...tree, verdict: 'personal', witness: forced, basis: 'exception' };
  const [witness] = labelled;
  if (witness) {
    const isBacked =
      (named ?? agreeing) !== undefined ||
      described !== undefined ||
      labelled.some(({ asset }) => asset !== witness.asset) ||
      isVouchedFor(witness, reader);
    return { ...tree, verdict: isBacked ? 'personal' : 'disputed', witness, basis: 'label' };
  }
  if (reader.isCleared(root)) return null;
  if (described) return { ...tree, verdict: 'personal', witness: described, basis: 'description' };
  if (!named) return null;
  const unlabelled = tree.unlabelled.filter((column) => staysPersonal(column, category, reader));
  return { ...tree, unlabelled, verdict: 'personal', witness: named, basis: 'name' };
}

/** The first of the gravest, and `user` where none says more. */
function gravestOf(lists: readonly ({ category: Category } | null | undefined)[][]): Category {
  const categories = new Set<Category>();
  for (const list of lists) for (const found of list) if (found) categories.add(found.category);
  const telling = [...categories].filter((category) => category !== 'user' && !isEvent(category));
  return telling.sort((a, b) => harmRankOf(b) - harmRankOf(a))[0] ?? 'user';
}

/** A postcode that is copied into a table of totals has left its person behind. */
function staysPersonal(column: Column, category: Category, { classifier, names }: ColumnReader): boolean {
  const { family, harm } = CATEGORIES[category];
  if (family === undefined || names.tableOf(column.asset).hasPerson || classifier.personKeyOf(column.asset))
    return true;
  return (harm !== 'plain' || identifiesAlone(category)) && classifier.classOf(column) !== null;
}

/** A table of people vouches for its attributes, and a name that merely lacks its context agrees too. */
function isVouchedFor(column: Column, reader: ColumnReader): boolean {
  const { names } = reader;
  const { subject, parser } = names.tableOf(column.asset);
  const { name } = reader.signsOf(column);
  if (subject === 'people') return name !== null || !parser.targetOf(column.name);
  return (
    name !== null &&
    name.verdict !== 'foreign' &&
    name.category !== 'user.name' &&
    !isEvent(name.category) &&
    !names.listsThings(column.asset)
  );
}
