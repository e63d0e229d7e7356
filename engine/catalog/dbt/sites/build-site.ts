import { type GraphNode, type NodeGraph, relationOf, urnOfNode } from '../node-graph';
import type { Origin, Site } from '../site';
import { lineAt, wordsIn } from './words';

const OPENING_LENGTH = 60;
const NAME = /^(?:([\p{L}_][\p{L}\p{M}\p{N}_$]*)|"([^"]+)"|`([^`]+)`)$/u;
const CONSTANTS = /^(true|false|null|current_\w+)$/i;

/** Finds the sites of one kind. Each belongs to its first table. */
export type SiteFinder = (graph: NodeGraph) => Site[];

/** What a list of column names and SQL expressions reads of a table. */
export function readingOf(
  table: GraphNode,
  expressions: readonly string[],
): Pick<Site, 'tables' | 'columns' | 'queries'> {
  const written = expressions.map((expression) => expression.trim()).filter((text) => !CONSTANTS.test(text));
  return {
    tables: [urnOfNode(table)],
    columns: written.flatMap((text) => NAME.exec(text)?.slice(1).find(Boolean) ?? []),
    queries: written
      .filter((text) => !NAME.test(text) && wordsIn(text).some((word) => /\D/.test(word)))
      .map((text) => `select ${text}\nfrom ${relationOf(table)}`),
  };
}

export function pathOf({ original_file_path: path }: { original_file_path?: string | null }): string {
  return path?.replaceAll('\\', '/') ?? '';
}

const isYaml = (path: string): boolean => /\.ya?ml$/.test(path);

/** A place in a node's own code. */
export function inCode(node: GraphNode, offset = 0): Origin {
  // A snapshot may be written in YAML, and dbt then makes up its code.
  if (isYaml(pathOf(node))) return inYaml(node);
  const code = node.raw_code ?? '';
  return { file: pathOf(node), line: lineAt(code, offset), opening: openingOf(code) };
}

export function openingOf(code: string): string {
  return code.slice(0, OPENING_LENGTH).toWellFormed();
}

/** A place in a table's entry in YAML. */
export function inYaml(table: GraphNode, ...keys: string[]): Origin {
  const entry =
    table.resource_type === 'source'
      ? ['sources', table.source_name ?? '', 'tables', table.name]
      : [`${table.resource_type}s`, table.name];
  const file = table.patch_path?.replace(/^.*?:\/\//, '').replaceAll('\\', '/');
  return { file: file ?? pathOf(table), yamlPath: [...entry, ...keys] };
}

/** Where a setting is made: in the node's `config()`, or else in its YAML entry or the project's file. */
export function whereSet(table: GraphNode, key: string): Origin {
  const at =
    table.raw_code?.search(new RegExp(String.raw`\b${key.replace(/\W/g, '[-_]')}['"]?\s*[=:]`)) ?? -1;
  if (at !== -1) return inCode(table, at);
  const origin = inYaml(table, 'config', key);
  const hasEntry = isYaml(origin.file);
  return hasEntry
    ? { ...origin, otherFile: 'dbt_project.yml' }
    : { file: 'dbt_project.yml', yamlPath: [key] };
}

/** "orders", or "orders v2". */
export function nameOf({ name, version }: GraphNode): string {
  return version === null || version === undefined ? name : `${name} v${version}`;
}
