import { NodeMemory } from '@/engine/catalog/dbt/node-memory';
import { splitNodes } from './split-nodes';

export interface WithNodes {
  nodes: Record<string, unknown>;
}

type KnownNodes = Map<string, { json: Buffer; checked: unknown }>;

/** What is kept of a dbt project by a process that reads it again and again. It holds the last artifact of each kind. */
export class ProjectMemory {
  readonly readings = new NodeMemory();
  private readonly known = new Map<string, KnownNodes>();

  /**
   * Parses and checks only the nodes whose bytes have changed, so `check` must judge each node by itself.
   * Undefined if the artifact must be parsed whole, which then says what is wrong with it.
   */
  read<Artifact extends WithNodes>(
    kind: string,
    bytes: Buffer,
    check: (json: unknown) => Artifact,
  ): Artifact | undefined {
    const earlier = this.known.get(kind);
    try {
      const { rest, nodes } = splitNodes(bytes, (id) => earlier?.get(id)?.json);
      const changed = [...nodes]
        .filter(([, { isSame }]) => !isSame)
        .map(([id, { json }]) => [id, JSON.parse(json.toString())]);
      const artifact = check({ ...rest, nodes: Object.fromEntries(changed) });

      const fresh = new Map(Object.entries(artifact.nodes));
      const known: KnownNodes = new Map();
      for (const [id, { json, isSame }] of nodes) {
        const checked = isSame ? earlier?.get(id)?.checked : fresh.get(id);
        if (checked !== undefined) known.set(id, { json, checked });
      }
      this.known.set(kind, known);
      return {
        ...artifact,
        nodes: Object.fromEntries(Array.from(known, ([id, { checked }]) => [id, checked])),
      };
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      throw error;
    }
  }
}
