import { isSameJson } from '@/engine/base/same-json';
import type { GraphNode, NodeReader } from './node-graph';
import type { ManifestNode } from './project-manifest';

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
  private nodes = new Map<string, { stated: ManifestNode; node: GraphNode }>();
  private readings = new WeakMap<GraphNode, Map<NodeReader<unknown>, Reading>>();

  /**
   * Moves on to a new manifest. Returns its nodes, with the object that is known in place of each unchanged one.
   * `common` is what any reading may depend on without looking it up.
   */
  adopt(listed: readonly [id: string, stated: ManifestNode][], common: unknown): GraphNode[] {
    if (!isSameJson(common, this.common)) this.readings = new WeakMap();
    const earlier = this.nodes;
    this.common = common;
    this.nodes = new Map();
    return listed.map(([id, stated]) => {
      const known = earlier.get(id);
      const adopted = known && isSameJson(known.stated, stated) ? known : { stated, node: { ...stated, id } };
      this.nodes.set(id, adopted);
      return adopted.node;
    });
  }

  readingsOf(node: GraphNode): Map<NodeReader<unknown>, Reading> {
    const readings = this.readings.get(node) ?? new Map();
    this.readings.set(node, readings);
    return readings;
  }
}
