import { NONE } from '@/engine/base/collections';
import type { Name, Star } from '../syntax';
import { apply, constant, type Term } from '../term';
import { chooseColumns } from './choose-columns';
import { evaluate } from './evaluate';
import { findName } from './find-name';
import { computed, findAnyCase, type OpaqueSource, type OutputColumn, type Relation } from './relation';
import type { Scope } from './scope';
import { fieldsOf } from './struct-fields';

export type Expansion = Pick<Relation, 'columns' | 'opaques'>;

/** The columns of a star, after EXCEPT or EXCLUDE, REPLACE and RENAME. */
export function expandStar(star: Star, scope: Scope): Expansion {
  const { qualifier, except, replace, rename } = star;
  const { analysis } = scope;
  const base = chooseColumns(star, qualifier.length === 0 ? scope : qualifiedBy(qualifier, scope), scope);
  if (except.length + replace.length + rename.length === 0)
    return { columns: base.columns, opaques: base.opaques };

  const changes = new Map<OutputColumn, OutputColumn | null>();
  const added: OutputColumn[] = [];
  const hidden = new Set<string>();
  const change = (
    name: Name,
    replacement: (column: OutputColumn | undefined) => OutputColumn | null,
  ): void => {
    const parts =
      name.isQuoted || !name.text.includes('.')
        ? [...qualifier, name]
        : name.text.split('.').map((text) => ({ text }));
    const key = analysis.keyOf(name);
    const listed = findAnyCase(base.columns, key);
    const found = listed ? undefined : findName(parts, scope, 'hidden');
    // A struct stays when only one of its fields is left out.
    if (found && found.at < parts.length - 1) return;
    const column = listed ?? found?.column;
    if (column) analysis.need(column, name.span);
    const result = replacement(column);
    hidden.add(key);
    // A name that several joined tables share goes from all of them.
    for (const twin of base.columns)
      if (twin === column || (listed && twin.key === listed.key)) changes.set(twin, result);
    if (result && !(column && changes.has(column))) added.push(result);
  };
  const named = (name: Name, column: OutputColumn): OutputColumn =>
    computed(analysis.spell(name), analysis.keyOf(name), column.term, column.filters);

  for (const name of except) change(name, () => null);
  for (const { expr, alias } of replace)
    if (alias) change(alias, () => named(alias, evaluate(expr, scope, 'hidden')));
  for (const [from, to] of rename)
    change(from, (column) => (column ? named(to, changes.get(column) ?? column) : null));
  return {
    columns: [
      ...base.columns.flatMap((column) => (changes.has(column) ? (changes.get(column) ?? []) : column)),
      ...added,
    ],
    opaques: base.opaques.map((opaque) => ({
      ...opaque,
      columnNamed: (name, key) => (hidden.has(key) ? undefined : opaque.columnNamed(name, key)),
    })),
  };
}

/** `t.*` for a table, or for a struct. */
function qualifiedBy(qualifier: Name[], scope: Scope): Expansion {
  for (const level of scope.outwards()) {
    const binding = level.findBinding(qualifier);
    if (binding) return binding.element ? expandStruct(binding.element, scope) : binding.relation;
  }
  return expandStruct(evaluate({ kind: 'reference', parts: qualifier }, scope, 'hidden').term, scope);
}

export function expandStruct(struct: Term, { analysis }: Scope): Expansion {
  const fields = fieldsOf(struct, analysis);
  if (!fields) return { columns: NONE, opaques: [fieldsOfUnknown(struct, 'a struct')] };
  return {
    columns: fields.map(([name, term]) => computed(name, analysis.keyOf({ text: name }), term)),
    opaques: NONE,
  };
}

/** Whatever its columns are called, each is computed from `origin`. */
export function fieldsOfUnknown(origin: Term, what: string): OpaqueSource {
  return { what, columnNamed: (name, key) => computed(name, key, apply('.', [origin, constant(name)])) };
}
