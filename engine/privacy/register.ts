import { mention } from '@/engine/catalog/asset-summary';
import type { Catalog, Column } from '@/engine/catalog/types';
import { piiRegression } from '@/engine/detectors/pii-regression';
import { isInForce } from '@/engine/policy/exception-policy';
import { Exceptions, resolveException } from '@/engine/policy/exceptions';
import type { Policy } from '@/engine/policy/policy';
import { capitalize } from '@/engine/util/prose';
import { type Classifier, createClassifier } from './classify';
import { ColumnReader } from './column-reader';
import { type CopyTree, findCopyTrees } from './copy-trees';
import type { DataClass, LabelState } from './data-classes';
import { type Basis, describeEvidence } from './evidence';
import { KIND_NOUNS } from './vocabulary';

interface Verdict {
  dataClass: DataClass;
  /** What the class leaves unsaid, such as "an email address". */
  detail: string | null;
  basis: Basis | 'description' | 'exception';
  evidence(): string;
}

export interface RegisterEntry extends Verdict {
  column: Column;
  labelState: LabelState;
}

/** Every live column that holds personal data: what the classifier finds, and what labels and descriptions add. */
export function registerOf(catalog: Catalog, policy: Policy): RegisterEntry[] {
  const classifier = createClassifier(catalog, policy);
  const reader = new ColumnReader(catalog, policy, exceptionsOf(catalog, policy));
  const trees = findCopyTrees(reader).filter(({ verdict }) => verdict === 'personal');
  const missing = new Set(trees.flatMap(({ unlabelled }) => unlabelled));
  const treeOf = new Map(trees.flatMap((tree) => tree.unlabelled.map((column) => [column, tree] as const)));

  return catalog.columns.flatMap((column) => {
    if (column.asset.presence !== 'live') return [];
    const verdict = classified(column, classifier, reader) ?? declared(column, reader, treeOf.get(column));
    if (!verdict) return [];
    const unlabelled = missing.has(column) ? 'missing' : 'none';
    return { ...verdict, column, labelState: reader.signsOf(column).label ? 'labelled' : unlabelled };
  });
}

function classified(column: Column, classifier: Classifier, reader: ColumnReader): Verdict | null {
  const identity = classifier.identityOf(column);
  if (identity && !reader.isDeclined(column) && !reader.isCleared(column)) {
    const isKey = identity.kind === 'person-key';
    return {
      dataClass: isKey ? 'key' : 'identifier',
      detail: isKey ? null : KIND_NOUNS[identity.kind],
      basis: identity.basis,
      evidence: () => capitalize(describeEvidence(identity, column)),
    };
  }
  const found = classifier.classOf(column);
  return (
    found && {
      dataClass: found.family,
      detail: found.isCoarse ? 'a coarser form' : null,
      basis: found.basis,
      evidence: () => capitalize(describeEvidence(found, column)),
    }
  );
}

/** Personal by somebody's word, or by a name that has no family. */
function declared(column: Column, reader: ColumnReader, tree: CopyTree | undefined): Verdict | null {
  const isLabelled = reader.isLabelledPersonal(column) && !reader.isDeclined(column);
  const witness = isLabelled ? column : tree?.witness;
  if (!witness) return null;
  const kind = tree?.kind ?? reader.signsOf(column).name?.kind;
  const verdict = { dataClass: 'other', detail: kind ? KIND_NOUNS[kind] : null } as const;
  if (tree?.basis === 'description' || tree?.basis === 'exception') {
    const source = tree.basis === 'description' ? 'The description of' : 'An exception in the policy for';
    return {
      ...verdict,
      basis: tree.basis,
      evidence: () => `${source} ${witness.name} in ${mention(witness.asset)}`,
    };
  }
  const label = reader.isLabelledPersonal(witness) ? (reader.signsOf(witness).label?.label ?? null) : null;
  const basis = label?.kind ?? (witness.type === 'unknown' ? 'name' : 'type');
  return {
    ...verdict,
    basis,
    evidence: () => capitalize(describeEvidence({ basis, witness, label }, column)),
  };
}

/** The policy's word on what is personal, so that the register and the inbox agree. */
function exceptionsOf(catalog: Catalog, { exceptions }: Policy): Exceptions {
  const rulings = exceptions
    .filter((exception) => exception.detector === piiRegression.name && isInForce(exception, Date.now()))
    .map((exception) => resolveException(catalog, exception, piiRegression));
  return new Exceptions(rulings.filter((ruling) => typeof ruling !== 'string'));
}
