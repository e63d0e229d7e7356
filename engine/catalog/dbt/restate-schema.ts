import type { ColumnTable } from '@/engine/catalog/column-table';
import { type NamedOutput, termOf } from '@/engine/catalog/sql-outputs';
import type { Asset } from '@/engine/catalog/types';
import { fieldNamesOf } from '@/engine/sql/resolve/struct-fields';
import type { ColumnSource } from '@/engine/sql/resolve/table-relations';
import { declaredTypeOf, type Term } from '@/engine/sql/term';
import type { TracedStatement } from '@/engine/sql/trace/trace';
import { fieldsOfType } from './struct-types';

/**
 * Lets a dbt model's compiled SQL outrank an older catalog.json: it gains the columns and struct fields that
 * it selects, and the rest are marked. Returns the columns that its readers will find.
 */
export function restateSchema(
  model: Asset,
  statement: TracedStatement,
  placed: readonly NamedOutput[],
  columns: ColumnTable,
): string[] {
  const outputs = placed
    .map(({ path, output, position }) => ({
      path,
      name: output.name,
      term: termOf(statement, position).term,
    }))
    .filter(({ path, name, term }) => name !== null || isInventedFor(term, path));
  const shapes = outputs.map(({ path, term }) => ({ path, fields: fieldPathsOf(term, statement.terms()) }));
  const names = shapes.flatMap(({ path, fields }) => [path, ...fields.map((field) => `${path}.${field}`)]);
  columns.extendSchema(model, names);
  const all = model.columns.map(({ name }) => name);
  if (statement.opaques.length > 0) return all;

  // Beneath a struct whose fields are unknown, those that are listed are taken to be there still.
  const structs = new Set(names.flatMap(structsAbove));
  const leaves = new Set(names.filter((name) => !structs.has(name)).map((name) => name.toLowerCase()));
  const isBeneathLeaf = (name: string): boolean =>
    structsAbove(name.toLowerCase()).some((above) => leaves.has(above));
  const selected = new Set([
    ...names.flatMap((name) => columns.find(model, name)?.name ?? []),
    ...all.filter(isBeneathLeaf),
  ]);
  for (const column of model.columns) if (!selected.has(column.name)) column.isUnselected = true;
  model.hasSelectedColumns = outputs.length === statement.outputs.length;
  // Such a table keeps its old columns, and the warehouse names an output that has no alias.
  const isKept = /^(incremental|snapshot)$/.test(String(model.customProperties.materialization));
  return isKept || !model.hasSelectedColumns ? all : [...selected];
}

/** `a` and `a.b`, for `a.b.c`. */
function structsAbove(path: string): string[] {
  const parts = path.split('.');
  return parts.slice(1).map((_, at) => parts.slice(0, at + 1).join('.'));
}

/** An output with no alias is placed by its position. That holds only if a warehouse could have made the name up. */
function isInventedFor(term: Term, name: string): boolean {
  const [inner] = term.kind === 'call' && term.name === 'over' ? term.args : [term];
  return (
    /\W|^(f\d+_|_c(ol)?\d+)$/.test(name) || (inner?.kind === 'call' && inner.name === name.toLowerCase())
  );
}

function fieldPathsOf(term: Term, source: ColumnSource): string[] {
  return (
    fieldNamesOf(term, source)?.filter(Boolean) ??
    fieldsOfType(declaredTypeOf(term) ?? '').map(([name]) => name)
  );
}
