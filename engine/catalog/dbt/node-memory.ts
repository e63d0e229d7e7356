import { isSameJson } from '@/engine/base/same-json';
import type { GraphNode, NodeReader } from './node-graph';

/** A question about the project's other nodes, with its answer. */
export interface Lookup {
  index: 'id' | 'name' | 'identifier' | 'relation';
  key: string;
  found: readonly GraphNode[];
}

export interface Reading {
  value: unknown;
  given: unknown;
  lookups: readonly Lookup[];
}

/**
 * What was worked out for each node when a project was last read, for a process that reads it again and again.
 * It holds one reading for each node of that manifest and each reader, and nothing older.
 */
export class NodeMemory {
  private common: unknown;
  private nodes = new Map<string, GraphNode>();
  private readings = new WeakMap<GraphNode, Map<NodeReader<unknown>, Reading>>();

  /**
   * Moves on to a new manifest. Returns its nodes, with the object that is known in place of each unchanged one.
   * `common` is what any reading may depend on without looking it up.
   */
  adopt(nodes: readonly GraphNode[], common: unknown): GraphNode[] {
    if (!isSameJson(common, this.common)) this.readings = new WeakMap();
    const adopted = nodes.map((node) => {
      const known = this.nodes.get(node.id);
      return known && isSameJson(known, node) ? known : node;
    });
    this.common = common;
    this.nodes = new Map(adopted.map((node) => [node.id, node]));
    return adopted;
  }

  readingsOf(node: GraphNode): Map<NodeReader<unknown>, Reading> {
    const readings = this.readings.get(node) ?? new Map();
    this.readings.set(node, readings);
    return readings;
  }
}
