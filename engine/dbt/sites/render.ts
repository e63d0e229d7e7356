import type { Part } from '@/engine/fix/jinja/template';
import { type GraphNode, type NodeGraph, relationOf } from '../node-graph';

/** What stands for a tag whose output only dbt knows. */
const UNKNOWN_OUTPUT = 'null';

export interface Rendering {
  graph: NodeGraph;
  /** What `this` is. */
  node: GraphNode;
  code: string;
  /** The branch to write of a choice. Without one, the choice writes nothing. */
  choose?(branches: Part[][]): Part[] | undefined;
}

/** The SQL of a template that dbt has not compiled, as far as its tags only name tables. */
export function render(parts: readonly Part[], rendering: Rendering): string {
  const write = (part: Part): string => {
    if (part.kind === 'text') return rendering.code.slice(...part.span);
    if (part.kind === 'choice') return render(rendering.choose?.(part.branches) ?? [], rendering);
    return (part.kind === 'output' ? outputOf(part.code, rendering) : undefined) ?? UNKNOWN_OUTPUT;
  };
  return parts.map(write).join('');
}

function outputOf(call: string, { graph, node }: Rendering): string | null | undefined {
  if (/^config\s*\(/.test(call)) return '';
  if (/^this(\.render\(\))?$/.test(call)) return relationOf(node);
  if (/^this\.(name|table|identifier)$/.test(call)) return node.identifier || node.alias || node.name;
  if (/^(this|target)\.schema$/.test(call)) return node.schema;
  if (/^(this|target)\.database$/.test(call)) return node.database;
  const table = graph.findCalled(call);
  return table && relationOf(table);
}

/** The tables that a piece of Jinja names with `ref()` or `source()`. */
export function tablesCalledIn(code: string, graph: NodeGraph): GraphNode[] {
  return (code.match(/\b(?:ref|source)\s*\([^()]*\)/g) ?? []).flatMap((call) => graph.findCalled(call) ?? []);
}
