import { call, type Expr, type From, type Name, reference, unreadable } from '../syntax';
import { listOf, membersOf, namesOf, open, type Reader, splitDots } from './ast';
import { readClause } from './read-call';
import { readAll, readExpression } from './read-expression';

/** A function that lists the columns which it takes out of a document. */
export function withDefinitions(name: string, inputs: unknown[], definitions: unknown, reader: Reader): From {
  const args = inputs.flatMap((input) => readAll(input, reader));
  reader.ignore('columns', 'passing');
  const paths = readClause(
    'columns',
    listOf(definitions).map((definition) => open(definition)[1].path),
    reader,
  );
  return {
    kind: 'function',
    name,
    args: [...args, ...paths],
    columnAliases: definedNames(definitions, reader),
  };
}

export function definedNames(definitions: unknown, reader: Reader): Name[] {
  return listOf(definitions).flatMap((definition) => {
    const [, { name, this: word, nested_schema: nested, ...type }] = open(definition);
    reader.ignore(type, nested && 'nested');
    return nested ? definedNames(membersOf(open(nested)[1]), reader) : namesOf(name ?? word, reader);
  });
}

function readFunction(expr: Expr): From {
  if (expr.kind !== 'call') return unreadable('a table whose name is worked out as it runs');
  const [first] = expr.args;
  if (expr.name === 'table' && first?.kind === 'call') return readFunction(first);
  if (expr.name === 'table' && first?.kind === 'reference')
    return { kind: 'function', name: 'unnest', args: [first] };
  if (expr.name === 'view' && first?.kind === 'subquery') return { kind: 'derived', query: first.query };
  // SQL Server's `t.doc.nodes('/a')`.
  const [, owner] = /^(.+)\.nodes$/.exec(expr.name) ?? [];
  if (owner) return readFunction(call('nodes', reference(...splitDots({ text: owner })), ...expr.args));
  if ((expr.name === 'table' || expr.name === 'identifier') && first?.kind === 'literal') {
    return { kind: 'table', name: splitDots({ text: first.text.replaceAll(/['"]/g, '') }) };
  }
  return { kind: 'function', name: expr.name, args: expr.args };
}

export function readTableFunction(node: unknown, reader: Reader): From {
  const [, { name, args }] = open(node);
  // In FROM, `identifier('t')` names a table and not a column.
  const isName = String(name).toLowerCase() === 'identifier';
  return readFunction(isName ? call('identifier', ...readAll(args, reader)) : readExpression(node, reader));
}
