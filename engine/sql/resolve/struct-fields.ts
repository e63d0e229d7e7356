import { memoizeWeakly, NONE } from '@/engine/base/collections';
import type { Name } from '../syntax';
import { apply, constant, partsIn, type Term, unionOf } from '../term';
import type { Analysis } from './analysis';
import type { FieldRead } from './name-facts';
import type { OutputColumn } from './relation';
import type { ColumnSource } from './table-relations';

/** A field of a struct: the catalog's own nested column where it lists one, or the part that built the field. */
export function fieldOf(struct: Term, field: string, analysis: ColumnSource): Term {
  const known = fieldsOf(struct, analysis)?.find(([name]) => name.toLowerCase() === field.toLowerCase());
  return known?.[1] ?? apply('.', [struct, constant(field)]);
}

/** As `fieldOf`, for a field that the statement names, and so needs. */
export function readField(struct: Term, { text, span }: Name, analysis: Analysis): Term {
  for (const { column, path } of placesOf(struct, analysis))
    analysis.fieldReads.push({ column, path: [...path, text] });
  const field = fieldOf(struct, text, analysis);
  for (const part of partsIn(field, ({ name }) => PASSES_FIELDS.has(name)))
    if (part.kind === 'column' && part.name.toLowerCase().endsWith(`.${text.toLowerCase()}`))
      analysis.references.push({ column: part, span });
  return field;
}

const PASSES_FIELDS = new Set(['any_value', 'array_agg', 'select', 'subscript', 'unnest', 'union']);

/** The table columns, or fields of them, that a struct is. */
function placesOf(struct: Term, analysis: Analysis): FieldRead[] {
  return [...partsIn(struct, ({ name }) => PASSES_FIELDS.has(name))].flatMap((part): FieldRead[] => {
    if (part.kind === 'column') {
      const [top = '', ...path] = part.name.split('.');
      const { term } = analysis.columnOf(part.table, top);
      return term.kind === 'column' && part.table.columns?.includes(top)
        ? [{ column: term, path }]
        : [{ column: part, path: [] }];
    }
    const [outer, field] = part.kind === 'call' && part.name === '.' ? part.args : [];
    if (!outer || field?.kind !== 'literal') return [];
    return placesOf(outer, analysis).map(({ column, path }) => ({ column, path: [...path, field.text] }));
  });
}

/** The names of a struct's fields, nested ones as `a.b`. Null when they are unknown. */
export function fieldNamesOf(struct: Term, analysis: ColumnSource): string[] | null {
  const nested = ([name, term]: [string, Term]): string[] => [
    name,
    ...(fieldNamesOf(term, analysis) ?? []).map((inner) => `${name}.${inner}`),
  ];
  return fieldsOf(struct, analysis)?.flatMap(nested) ?? null;
}

export function structOf(columns: readonly OutputColumn[]): Term {
  return apply(
    'struct',
    columns.map(({ name, term }) => apply('named', [constant(name ?? ''), term])),
  );
}

/** Each column of a wide table is asked for its fields, and few have any. */
const nestedNamesIn = memoizeWeakly((names: readonly string[]) => names.filter((name) => name.includes('.')));

/** Undefined when the struct's fields are unknown. */
export function fieldsOf(struct: Term, analysis: ColumnSource): [string, Term][] | undefined {
  if (struct.kind === 'literal') return undefined;
  if (struct.kind === 'column') {
    const prefix = `${struct.name}.`;
    const nested = nestedNamesIn(struct.table.columns ?? NONE).filter(
      (name) => name.startsWith(prefix) && !name.includes('.', prefix.length),
    );
    return nested.length > 0
      ? nested.map((name) => [name.slice(prefix.length), analysis.columnOf(struct.table, name).term])
      : undefined;
  }

  const { name, args } = struct;
  const [first] = args;
  switch (name) {
    case 'struct':
    case 'struct_pack':
      return args.map((arg): [string, Term] => {
        const [label, value] = arg.kind === 'call' && arg.name === 'named' ? arg.args : [];
        return label?.kind === 'literal' && value
          ? [label.text, value]
          : [arg.kind === 'column' ? arg.name : '', arg];
      });
    case 'tuple':
      return args.map((arg, at) => [String(at + 1), arg]);
    case 'named_struct':
      return args.flatMap((label, at): [string, Term][] => {
        const value = args[at + 1];
        return at % 2 === 0 && label.kind === 'literal' && value ? [[label.text.slice(1, -1), value]] : [];
      });
    case 'any_value':
    case 'array_agg':
    case 'select':
    case 'subscript':
    case 'unnest':
      return (
        first &&
        fieldsOf(first, analysis)?.map(([field, term]) => [field, apply(name, [term, ...args.slice(1)])])
      );
    case 'array': {
      // The first struct of a list names the fields, and the others follow by position.
      const members = args.map((member) => fieldsOf(member, analysis));
      return members[0]?.map(([field], at) => [
        field,
        apply(
          name,
          args.map((member, index) => members[index]?.[at]?.[1] ?? member),
        ),
      ]);
    }
    case 'union':
      return (
        first &&
        fieldsOf(first, analysis)?.map(([field]) => [
          field,
          unionOf(args.map((branch) => fieldOf(branch, field, analysis))),
        ])
      );
    default:
      return undefined;
  }
}
