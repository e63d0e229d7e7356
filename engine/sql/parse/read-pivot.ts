import { type From, type Item, literal, type Pivot, type Unpivot } from '../syntax';
import { type Fields, listOf, membersOf, nameOf, namesOf, open, type Reader } from './ast';
import { readAll, readExpression, readItem } from './read-expression';
import { readFrom } from './read-from';

/** Both `t PIVOT (sum(x) FOR k IN (...))` and DuckDB's `PIVOT t ON k USING sum(x)`. */
export function readPivot(pivot: Fields, reader: Reader): Pivot {
  const isShort = listOf(pivot.fields).length === 0;
  const keys = listOf(isShort ? pivot.expressions : pivot.fields);
  const [kind, list] = open(keys[0]);
  const values = keys.length === 1 && kind === 'in' ? listOf(list.expressions) : [];
  const isListed =
    values.length > 0 && values.every((value) => !/^(pivot_any|select|subquery)$/.test(open(value)[0]));
  const group = membersOf(open(pivot.group)[1]);
  return {
    kind: 'pivot',
    input: readFrom(pivot.this, reader),
    aggregates: listOf(isShort ? pivot.using : pivot.expressions).map((item) => readItem(item, reader)),
    keys: keys.map((key) => readExpression(open(key)[0] === 'in' ? open(key)[1].this : key, reader)),
    values: isListed ? values.map((value) => readPivotValue(value, reader)) : null,
    ...(!isListed &&
      values.length > 0 && { modifiers: readAll(values, reader).filter(({ kind }) => kind === 'subquery') }),
    groupBy: group.length > 0 ? readAll(group, reader) : null,
  };
}

/** SQL Server writes a value as a name. */
function readPivotValue(node: unknown, reader: Reader): Item {
  const { expr, alias } = readItem(node, reader);
  const [name] = expr.kind === 'reference' ? expr.parts : [];
  return name ? { expr: literal(name.text), alias: alias ?? name } : { expr, alias };
}

export function readUnpivot(unpivot: Fields, reader: Reader): Unpivot {
  return {
    kind: 'unpivot',
    ...(unpivot.include_nulls === true && { modifiers: [literal('include nulls')] }),
    input: readFrom(unpivot.this, reader),
    nameColumn: nameOf(unpivot.name_column, reader) ?? { text: 'name' },
    valueColumns: namesOf([unpivot.value_column ?? 'value', ...listOf(unpivot.extra_value_columns)], reader),
    groups: listOf(unpivot.columns).map((group) => {
      const { expr, alias } = readItem(group, reader);
      reader.ignore(alias?.text);
      return expr.kind === 'call' && expr.name === 'tuple' ? expr.args : [expr];
    }),
  };
}

/** DuckDB's `UNPIVOT t ON a, b INTO NAME n VALUE v`. */
export function readShortUnpivot(unpivot: Fields, reader: Reader): Unpivot {
  const [, into] = open(unpivot.into);
  const [value, ...more] = listOf(into.expressions);
  const fields = {
    this: unpivot.this,
    columns: unpivot.expressions,
    name_column: into.this,
    value_column: value,
    extra_value_columns: more,
  };
  return readUnpivot(fields, reader);
}

/** Redshift's `UNPIVOT t.doc AS value AT key`, whose two names the parser joins into one. */
export function readObjectUnpivot({ this: object, alias }: Fields, reader: Reader): From {
  const columnAliases = namesOf(nameOf(alias, reader)?.text.split(' AT '), reader);
  reader.ignore('at');
  return { kind: 'function', name: 'unpivot', args: readAll(object, reader), columnAliases };
}
