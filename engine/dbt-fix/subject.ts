import { LineamentError } from '@/engine/base/errors';
import type { Catalog, Column } from '@/engine/catalog/types';
import type { ChangeReview } from '@/engine/change/review';
import { isSameName } from '@/engine/sql/splice';
import { type FixableChange, isFixable } from './plan';
import { type Project, type ProjectNode, topLevelColumnsOf } from './project';
import { isTypeName, Speller } from './sql/spelling';

/** The column that changes, in the project that declares its table. */
export interface Subject {
  node: ProjectNode;
  column: Column;
  change: FixableChange;
  /** The table's columns, before and after. Without a schema, they are only those that lineage names. */
  before: string[];
  after: string[];
}

export const NOT_FIXABLE = 'Only a rename, a retype or a drop can be fixed by editing code.';

export function subjectOf({ subject, change }: ChangeReview, catalog: Catalog, project: Project): Subject {
  const refuse = (reason: string): LineamentError => new LineamentError('bad-input', reason);
  if (!isFixable(change)) throw refuse(NOT_FIXABLE);
  const asset = catalog.byUrn.get(subject.asset);
  const column = asset?.columns.find(({ name }) => name === subject.column);
  const node = project.nodeOf(asset);
  if (!asset || !column || !node)
    throw refuse(
      `${asset?.name ?? subject.asset} is no source, seed or model of the dbt project ${project.name}.`,
    );
  const before = topLevelColumnsOf(asset);
  if (!before.includes(column.name))
    throw refuse(`${column.name} is no column of the table itself. A struct's fields are not edited.`);
  if (change.kind === 'retype' && !isTypeName(change.to))
    throw refuse(`${JSON.stringify(change.to)} is not a SQL type.`);
  if (change.kind === 'rename') {
    new Speller(project.dialect).newName(change.to);
    if (before.some((name) => isSameName(name, change.to)))
      throw refuse(`${asset.name} already has a column called ${change.to}.`);
  }
  const successor = { drop: [], retype: column.name, rename: change.kind === 'rename' ? change.to : [] }[
    change.kind
  ];
  return {
    node,
    column,
    change,
    before,
    after: before.flatMap((name) => (name === column.name ? successor : name)),
  };
}
