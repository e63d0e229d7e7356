import { listOf } from '@/engine/base/prose';
import { walk } from '@/engine/catalog/graph/walk';
import type { Catalog, Column } from '@/engine/catalog/types';
import { parseType } from '@/engine/change/sql-type';
import { isSameName } from '@/engine/sql/splice';
import type { Draft } from './draft';
import { editPasser } from './edit-passer';
import { type CompatibilityAlias, editReader } from './edit-reader';
import { hasLists, type Listing, listingIn } from './listing';
import { type Model, type ModelEditor, namesOf, type Schemas, writtenByJinja } from './model-editor';
import { ModelFile } from './model-file';
import type { Project, ProjectNode } from './project';
import { isTypeName } from './sql/spelling';
import type { Subject } from './subject';
import { TableIndex } from './table-index';
import { callPattern } from './yaml/entries';

/** After a rename or a retype, each direct reader hands the column on as it was. So no later model changes. */
export async function shieldReaders(editor: ModelEditor, draft: Draft, subject: Subject): Promise<void> {
  const { node: table, column, change, before, after } = subject;
  const from = wholeTypeOf(column, editor.project.dialect.grammar);
  const undo: CompatibilityAlias['change'] | null =
    change.kind === 'rename' ? change : from ? { kind: 'retype', from } : null;
  const purpose =
    change.kind === 'rename'
      ? `Reads ${change.to}, and keeps the names of its own columns.`
      : `Casts ${column.name} back to ${from}, and keeps the types of its own columns.`;

  for (const node of editor.project.nodes) {
    const model = await openReader(editor, draft, node, [table], new Map([[table.id, before]]));
    if (!model) continue;
    const listed = listingIn(editor.project, node, [[table, column.name]]);
    if (listed) {
      await followList(editor, draft, model, listed, subject);
      continue;
    }
    const shield = { table, column: column.name, columns: after, isComplete: column.asset.hasSchema };
    // With no type to cast back to, any type shows whether the model depends on it.
    const attempt = await editReader(editor, model, {
      ...shield,
      change: undo ?? { kind: 'retype', from: 'int' },
    });
    if (!attempt) continue;
    if (!undo)
      draft.leave(node, {
        kind: 'unproven',
        reason: `The catalog lacks the exact type to cast ${column.name} back to.`,
      });
    else if ('text' in attempt) draft.writeNode(node, attempt.text, purpose);
    else draft.leave(node, attempt);
  }
}

/** A list that a macro makes of the table's columns cannot be shielded. It hands the change on, to be met there. */
async function followList(
  editor: ModelEditor,
  draft: Draft,
  model: Model,
  listed: Listing,
  subject: Subject,
): Promise<void> {
  const { node } = model;
  const { column, change } = subject;
  if ('reason' in listed) return draft.leave(node, listed);
  if (listed.lost.length === 0) return;
  if (listed.lost.some((name) => !isSameName(name, column.name)))
    return draft.leave(node, writtenByJinja(column.name));
  const before = namesOf(model.reading);
  const after = before.map((name) =>
    change.kind === 'rename' && isSameName(name, column.name) ? change.to : name,
  );
  draft.reshape({ node, column: column.name, change });
  await shieldReaders(editor, draft, { ...subject, node, before, after });
}

/** A dropped column goes from each model that passes it through, and so from their readers in turn. */
export async function followDrop(editor: ModelEditor, draft: Draft, subject: Subject): Promise<void> {
  const tables = new TableIndex(editor.project);
  tables.add(subject.node);
  const schemas = new Map([[subject.node.id, subject.before]]);
  const gone = new Map([[subject.node.id, [subject.column.name]]]);
  const kept = new Map([[subject.node.id, subject.after]]);

  for (const node of editor.project.nodes) {
    const model = await openReader(editor, draft, node, tables.near(node), schemas);
    if (!model) continue;
    const lostColumns = (hasLists(editor.project, node) ? tables.all : []).flatMap((table) =>
      (gone.get(table.id) ?? []).map((name) => [table, name] as const),
    );
    const passing =
      listingIn(editor.project, node, lostColumns) ?? (await editPasser(editor, model, { gone, kept }));
    if ('reason' in passing) {
      draft.leave(node, passing);
      continue;
    }
    const { text, lost } = passing;
    if (text) draft.writeNode(node, text, `No longer passes ${listOf(lost) || 'the column'} through.`);
    if (lost.length === 0) continue;
    const columns = namesOf(model.reading);
    tables.add(node);
    schemas.set(node.id, columns);
    gone.set(node.id, lost);
    kept.set(
      node.id,
      columns.filter((name) => !lost.some((other) => isSameName(name, other))),
    );
    for (const column of lost) draft.reshape({ node, column, change: subject.change });
  }
}

/** A wider type needs no cast, which would only narrow it again. The contracts of its copies must state it. */
export function followWidening(
  catalog: Catalog,
  project: Project,
  draft: Draft,
  { column, change }: Subject,
): void {
  const copies = walk([column], (source) =>
    catalog.edgesOutOf(source).flatMap(({ to, kind }) => (kind === 'copy' && 'asset' in to ? to : [])),
  );
  for (const { asset, name } of [...copies.keys()].slice(1)) {
    const node = project.nodeOf(asset);
    if (node?.resource_type === 'model') draft.reshape({ node, column: name, change });
  }
}

/**
 * Null unless the node reads a table that `schemas` changes, and can be read. What stands in the way is listed.
 * `tables` are those of them that it may name.
 */
async function openReader(
  editor: ModelEditor,
  draft: Draft,
  node: ProjectNode,
  tables: readonly ProjectNode[],
  schemas: Schemas,
): Promise<Model | null> {
  if (node.test_metadata || node.resource_type === 'operation' || !node.raw_code || schemas.has(node.id))
    return null;
  const isDeclared = (table: ProjectNode): boolean =>
    editor.project.twinsOf(table).some(({ id }) => node.depends_on?.nodes?.includes(id));
  const isCalled = (table: ProjectNode): boolean => callPattern(table).test(node.raw_code ?? '');
  const isNamed = ({ identifier, alias, name }: ProjectNode): boolean =>
    Boolean(
      node.raw_code
        ?.toLowerCase()
        .replace(/["`[]/g, '')
        .includes(`.${identifier || alias || name}`.toLowerCase()),
    );
  if (!tables.some((table) => isDeclared(table) || isCalled(table) || isNamed(table))) return null;

  const model = await editor.open(node, schemas);
  if ('reason' in model) {
    // `dbt run` compiles no test or analysis, and most of those never name the column. Such a test is a site.
    const isAside = /^(test|analysis)$/.test(node.resource_type);
    if (node.resource_type === 'test' && !node.compiled_code) return null;
    if (tables.some(isDeclared)) draft.leave(node, isAside ? { ...model, kind: 'unconfirmed' } : model);
    return null;
  }
  draft.examined.add(node);
  for (const table of tables) {
    const line =
      model.file instanceof ModelFile &&
      model.file.lineOfIdleTag((code) => !/^\{\{-?\s*config\b/.test(code) && callPattern(table).test(code));
    const reason = `Its Jinja also takes ${table.name}, in a macro or a branch that was not compiled.`;
    if (line && !hasLists(editor.project, node)) draft.leave(node, { kind: 'unconfirmed', reason, line });
  }
  return [...model.reading.tables].some(({ name }) => schemas.has(name)) ? model : null;
}

/** dbt's catalog says NUMBER for every Snowflake decimal, and a cast to that would round. */
function wholeTypeOf({ nativeType }: Column, grammar: string): string | null {
  if (!nativeType || !isTypeName(nativeType) || /^(user-defined|array)$/i.test(nativeType)) return null;
  const type = parseType(nativeType, grammar);
  const isVague =
    (type?.family === 'exact' && (type.bound === null || (type.isAssumed && type.bound !== Infinity))) ||
    (type && 'length' in type && type.length === null);
  return isVague ? null : nativeType;
}
