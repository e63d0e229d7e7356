import { isPresent, memoize } from '@/engine/base/collections';
import { capitalize } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import { IdMap } from '@/engine/catalog/by-id';
import type { Catalog, Column } from '@/engine/catalog/types';
import {
  CATEGORIES,
  type Category,
  type Form,
  isEvent,
  isSpecial,
  type PersonKind,
  type Role,
} from '@/engine/policy/categories';
import { Exceptions } from '@/engine/policy/exceptions';
import type { Policy } from '@/engine/policy/policy';
import { resolveExceptions } from '@/engine/policy/resolve-exceptions';
import { type ColumnClass, nounOf, roleOf } from './column-class';
import type { ColumnReader } from './column-reader';
import { type Copies, type CopyTree, copiesOf } from './copy-trees';
import type { DataClass, LabelState } from './data-classes';
import { type Basis, describeEvidence } from './evidence';

/** The detector whose exceptions say what is personal. */
export const PII_DETECTOR = 'pii-regression';

export interface RegisterEntry {
  column: Column;
  category: Category;
  role: Role;
  form: Form;
  isSpecial: boolean;
  /** Whose it is, where that shows. */
  person: PersonKind | null;
  /** The group that the page shows it in. */
  dataClass: DataClass;
  /** Such as "an email address". */
  detail: string;
  basis: Basis | 'exception';
  evidence(): string;
  labelState: LabelState;
}

/** Every live column that holds personal data: what the classifier finds, and what its copies show of an original. */
export function registerOf(catalog: Catalog, policy: Policy): readonly RegisterEntry[] {
  const copies = copiesOf(catalog, policy, exceptionsOf(catalog, policy));
  return memoize(() => listEntries(catalog, copies), registers)(copies);
}

const registers = new WeakMap<Copies, RegisterEntry[]>();

function listEntries(catalog: Catalog, { reader, trees }: Copies): RegisterEntry[] {
  const treeOf = new IdMap<Column, CopyTree>(catalog.columns);
  for (const tree of trees.filter(({ verdict }) => verdict === 'personal'))
    for (const column of tree.unlabelled) treeOf.set(column, tree);

  const entryOf = (column: Column): RegisterEntry | null => {
    const tree = treeOf.get(column);
    const found =
      column.asset.presence === 'live' && (classified(column, reader) ?? (tree && declared(tree, reader)));
    if (!found) return null;
    const { category, form, kind } = found;
    const role = roleOf(found);
    const isForced =
      tree?.basis === 'exception' && found.witness === tree.witness && !reader.classifier.classOf(column);
    return {
      column,
      category,
      role,
      form,
      isSpecial: isSpecial(category),
      person: kind ?? null,
      dataClass: dataClassOf(category, role),
      detail: nounOf(found),
      basis: isForced ? 'exception' : found.basis,
      evidence: () =>
        isForced
          ? `An exception in the policy for ${found.witness.name} in ${mention(found.witness.asset)}`
          : capitalize(describeEvidence(found, column)),
      labelState: reader.signsOf(column).label ? 'labelled' : tree ? 'missing' : 'none',
    };
  };
  return catalog.columns.map(entryOf).filter(isPresent);
}

function classified(column: Column, reader: ColumnReader): ColumnClass | null {
  const found = reader.classifier.classOf(column);
  // A lone label may be a mistake, so its copies are listed only if their tree bears it out.
  const isSure =
    found &&
    !isEvent(found.category) &&
    (found.category !== 'user' || found.witness === column || !found.label);
  if (isSure)
    return reader.isDeclined(column) || (!CATEGORIES[found.category].family && reader.isCleared(column))
      ? null
      : found;
  // Most columns have no label, and their names need not be read again.
  if (column.labels.length === 0) return null;
  const label =
    reader.isLabelledPersonal(column) && !reader.isDeclined(column) && reader.signsOf(column).label?.label;
  const category = reader.signsOf(column).name?.category;
  return label
    ? {
        category: category && !isEvent(category) ? category : 'user',
        form: 'plain',
        basis: label.kind,
        witness: column,
        label,
      }
    : null;
}

function declared({ witness, basis, category }: CopyTree, reader: ColumnReader): ColumnClass {
  const label = basis === 'label' ? (reader.signsOf(witness).label?.label ?? null) : null;
  return {
    category,
    form: 'plain',
    witness,
    label,
    basis: label?.kind ?? (basis === 'name' ? 'name' : 'description'),
  };
}

function dataClassOf(category: Category, role: Role): DataClass {
  if (isSpecial(category)) return 'special';
  const { family, role: own } = CATEGORIES[category];
  if (role === 'key' && own === 'key') return 'key';
  if (category.startsWith('user.financial')) return 'financial';
  if (own === 'identifier' || role === 'identifier') return 'identifier';
  return role === 'content'
    ? 'content'
    : family === undefined || family === 'health' || family === 'temporal'
      ? 'other'
      : family;
}

/** The policy's word on what is personal, so that the register and the inbox agree. */
function exceptionsOf(catalog: Catalog, policy: Policy): Exceptions {
  const { rulings } = resolveExceptions(catalog, policy.exceptions, [{ name: PII_DETECTOR }], Date.now());
  return new Exceptions(rulings);
}
