import type { Part } from '@/engine/catalog/dbt/jinja/template';
import { type GraphNode, type NodeLookups, relationOf } from '../node-graph';
import {
  ASKS_WAREHOUSE,
  argumentsOf,
  bodyOf,
  callsIn,
  type JinjaCall,
  splitOutsideBrackets,
} from './jinja-syntax';
import { templateOf } from './words';

// Enough of Jinja to see the SQL that dbt writes only when it runs: names of tables, strings, and macros that
// put those together. Whatever else a tag does is left to the mentions of its words.

/** What stands for a tag whose output only dbt knows. */
const UNKNOWN_OUTPUT = 'null';
const MAX_MACRO_DEPTH = 4;
const STRING = /^(['"])((?:(?!\1)[^\\]|\\.)*)\1$/s;
const ASSIGNMENT = /^\{%[-+]?\s*set\s+(\w+)\s*(?:=(.*?)[-+]?%\}|[-+]?%\}(.*)\{%[-+]?\s*endset\s*[-+]?%\})$/s;
const STATEMENT_BLOCK = /^\{%[-+]?\s*call\s+statement\b.*?%\}(.*)\{%[-+]?\s*endcall\s*[-+]?%\}$/s;

export interface Context {
  graph: NodeLookups;
  /** What `this` is. */
  node: GraphNode;
  /** The arguments and variables whose values are known. */
  names?: ReadonlyMap<string, string>;
  depth?: number;
}

/** Picks the branch to write of a choice. */
export type Chooser = (choice: Part & { kind: 'choice' }) => Part[] | undefined;

/** The SQL of a template that dbt has not compiled. */
export function render(code: string, outer: Context, choose?: Chooser): string {
  const context = withVariables(code, outer);
  const write = (part: Part): string => {
    if (part.kind === 'text') return code.slice(...part.span);
    if (part.kind === 'choice') return (choose?.(part) ?? []).map(write).join('');
    return (part.kind === 'output' ? evaluate(part.code, context) : undefined) ?? UNKNOWN_OUTPUT;
  };
  return templateOf(code).parts.map(write).join('');
}

/** The queries that a template sends to the warehouse while it is compiled, itself or through its macros. */
export function queriesRunBy(code: string, outer: Context): string[] {
  const macros = outer.graph.macrosOf(outer.node, code).map(([, macro]) => macro.macro_sql ?? '');
  if (![code, ...macros].some((text) => ASKS_WAREHOUSE.test(text))) return [];
  const context = withVariables(code, outer);
  const tags = templateOf(code).code.map((span) => code.slice(...span));
  return tags.flatMap((tag) => {
    const block = STATEMENT_BLOCK.exec(tag)?.[1];
    if (block !== undefined) return render(block, context);
    return callsIn(tag).flatMap((call) => {
      if (call.name === 'run_query') return evaluate(call.args[0] ?? '', context) ?? [];
      if (call.name !== 'get_column_values') return inMacro(call, context, queriesRunBy) ?? [];
      const given = argumentsOf(call, ['table', 'column']);
      const [table, column] = ['table', 'column'].map((name) => evaluate(given.get(name) ?? '', context));
      return table && column ? `select ${column} from ${table}` : [];
    });
  });
}

/** The tables that a piece of Jinja names with `ref()` or `source()`. */
export function tablesCalledIn(code: string, graph: NodeLookups): GraphNode[] {
  return (code.match(/\b(?:ref|source)\s*\([^()]*\)/g) ?? []).flatMap((call) => graph.findCalled(call) ?? []);
}

function evaluate(written: string, context: Context): string | undefined {
  const [expression, { graph, node, names }] = [written.trim(), context];
  const pieces = splitOutsideBrackets(expression, '~');
  if (pieces.length > 1) {
    const values = pieces.map((piece) => evaluate(piece, context));
    return values.includes(undefined) ? undefined : values.join('');
  }
  if (/^config\s*\(/.test(expression)) return '';
  if (/^this(\.render\(\))?$/.test(expression)) return relationOf(node);
  if (/^this\.(name|table|identifier)$/.test(expression)) return node.identifier || node.alias || node.name;
  if (/^(this|target)\.schema$/.test(expression)) return node.schema ?? undefined;
  if (/^(this|target)\.database$/.test(expression)) return node.database ?? undefined;
  const table = graph.findCalled(expression);
  if (table) return relationOf(table);
  const [call] = callsIn(expression);
  if (call?.text === expression) return inMacro(call, context, render);
  return STRING.exec(expression)?.[2]?.replace(/\\(['"\\])/g, '$1') ?? names?.get(expression);
}

/** Reads the body of the macro that is called, with its arguments. */
function inMacro<Result>(
  call: JinjaCall,
  context: Context,
  read: (body: string, inner: Context) => Result,
): Result | undefined {
  const { graph, depth = 0 } = context;
  const code = graph.macroNamed(call.name, call.namespace)?.macro_sql;
  if (!code || depth >= MAX_MACRO_DEPTH) return undefined;
  const parameters = (callsIn(code)[0]?.args ?? []).map((parameter) => parameter.split(/\s*=\s*(.*)/s));
  const given = argumentsOf(
    call,
    parameters.map(([name = '']) => name),
  );
  const names = parameters.flatMap(([name = '', usual = '']): [string, string][] => {
    const value = evaluate(given.get(name) ?? usual, context);
    return value === undefined ? [] : [[name, value]];
  });
  return read(bodyOf(code), { ...context, names: new Map(names), depth: depth + 1 });
}

/** Adds the variables that a template sets once. One that is set again has no value that is sure. */
function withVariables(code: string, context: Context): Context {
  const names = new Map(context.names);
  const seen = new Set(names.keys());
  const inner = { ...context, names };
  for (const span of templateOf(code).code) {
    const [, name, expression, block] = ASSIGNMENT.exec(code.slice(...span)) ?? [];
    if (name === undefined) continue;
    const value = seen.has(name)
      ? undefined
      : block === undefined
        ? evaluate(expression ?? '', inner)
        : render(block, inner);
    if (value === undefined) names.delete(name);
    else names.set(name, value);
    seen.add(name);
  }
  return inner;
}
