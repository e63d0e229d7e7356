import { memoize, NONE } from '@/engine/base/collections';
import type { FineGrainedLineage } from './aspects/schemas';
import { isWellFormed, parseFieldUrn } from './aspects/urn';
import { reduceFieldPath } from './column-lookup';
import type { ColumnTable } from './column-table';
import type { DeclaredLineage } from './declared-lineage';
import { isColumn } from './place';
import type { Asset, Column, DanglingEdge, DanglingEnd, Dependency, Edge, Vertex } from './types';

/** One end of a declared edge. `vertex` is undefined when the asset's schema lacks the column. */
interface End {
  urn: string;
  asset: Asset;
  path: string | null;
  vertex: Vertex | undefined;
}

type Parent = Pick<End, 'urn' | 'asset'>;

const RECENT_PARENTS = 3;
const FEW_EDGES = 16;

export type Derivation = Omit<Edge, 'from' | 'to'>;

const UNEXPLAINED: Derivation = {
  kind: 'unknown',
  origin: 'catalog',
  expression: null,
  confidence: 1,
  via: null,
};

/** Resolves declared lineage into edges, dependencies and dangling edges, each kept once. */
export class LineageTable {
  readonly edges: Edge[] = [];
  readonly dependencies: Dependency[] = [];
  readonly dangling = new Map<string, DanglingEdge>();
  /** The assets whose lineage names something that is no URN. */
  readonly garbled = new Set<Asset>();
  /** By target. Most have a few edges, and get a map by source only when a search would be slow. */
  private readonly edgesInto = new Map<Vertex, Edge[] | Map<Column, Edge>>();
  private recentParents: Parent[] = [];
  readonly sourcesOf = memoize((_reader: Asset) => new Set<Asset>());

  constructor(
    private readonly assetFor: (urn: string) => Asset | undefined,
    private readonly columns: ColumnTable,
  ) {}

  add(urn: string, asset: Asset, { inputs, outputs, columnLineage }: DeclaredLineage): void {
    const whole: End = { urn, asset, path: null, vertex: asset };
    for (const input of inputs) {
      const field = this.resolveField(input);
      if (field) this.link(field, whole, UNEXPLAINED);
      else this.depend(this.assetNamedBy(asset, input), asset);
    }
    for (const output of outputs) this.depend(asset, this.assetNamedBy(asset, output));

    for (const entry of columnLineage) {
      const sources = this.resolveEnds(asset, entry.upstreams);
      const targets = this.resolveEnds(asset, entry.downstreams);
      const derivation = derivationOf(entry, asset.kind === 'job' ? asset : null);
      for (const target of targets) for (const source of sources) this.link(source, target, derivation);
    }
  }

  /** With `canDangle` off, an edge that names a missing column is dropped. A null path is the whole asset. */
  addInferred(
    source: Pick<End, 'asset' | 'path'>,
    target: Pick<End, 'asset' | 'path'>,
    derivation: Derivation,
    canDangle: boolean,
  ): void {
    const endOf = ({ asset, path }: typeof source): End => ({
      urn: asset.urn,
      asset,
      path,
      vertex: path === null ? asset : this.columns.resolve(asset, path),
    });
    const [from, to] = [endOf(source), endOf(target)];
    if (canDangle || (from.vertex && to.vertex)) this.link(from, to, derivation);
  }

  hasEdgeInto(target: Vertex): boolean {
    return this.edgesInto.has(target);
  }

  addTableRead(source: Asset | undefined, target: Asset, via: Asset | null): void {
    this.depend(source, via ?? target);
    if (via) this.depend(via, target);
  }

  /** An end is a column, or with the type DATASET a whole table. */
  private resolveEnds(holder: Asset, urns: readonly string[] | null | undefined): End[] {
    const ends: End[] = [];
    for (const urn of urns ?? NONE) {
      const field = this.resolveField(urn);
      const asset = field ? undefined : this.assetNamedBy(holder, urn);
      if (field) ends.push(field);
      else if (asset) ends.push({ urn, asset, path: null, vertex: asset });
    }
    return ends;
  }

  private assetNamedBy(holder: Asset, urn: string): Asset | undefined {
    if (!isWellFormed(urn)) this.garbled.add(holder);
    return this.assetFor(urn);
  }

  private resolveField(urn: string): End | undefined {
    const field = parseFieldUrn(urn);
    const parent = field && this.parentNamed(field.parent);
    if (!field || !parent) return undefined;
    const { asset } = parent;
    // Only datasets have columns; a chart's own field stands for the chart.
    if (asset.kind !== 'dataset') return { urn: parent.urn, asset, path: null, vertex: asset };
    return { urn: parent.urn, asset, path: field.path, vertex: this.columns.resolve(asset, field.path) };
  }

  /** One table's lineage names the same few tables over and over, and comparing a URN costs less than hashing it. */
  private parentNamed(urn: string): Parent | undefined {
    for (const known of this.recentParents) if (known.urn === urn) return known;
    const asset = this.assetFor(urn);
    if (asset) this.recentParents = [{ urn, asset }, ...this.recentParents.slice(0, RECENT_PARENTS - 1)];
    return asset && this.recentParents[0];
  }

  private link(source: End, target: End, derivation: Derivation): void {
    const isBetweenAliases = source.asset === target.asset && source.urn !== target.urn;
    if (isBetweenAliases || (source.vertex && source.vertex === target.vertex)) return;
    this.addTableRead(source.asset, target.asset, derivation.via);

    if (!source.vertex || !target.vertex) {
      const edge = { from: danglingEnd(source), to: danglingEnd(target) };
      this.dangling.set(
        JSON.stringify([source.asset.id, edge.from.column, target.asset.id, edge.to.column]),
        edge,
      );
    } else if (isColumn(source.vertex)) {
      const { kind, origin, expression, isReformatted, confidence, via } = derivation;
      this.keep({
        from: source.vertex,
        to: target.vertex,
        kind,
        origin,
        expression,
        isReformatted,
        confidence,
        via,
      });
    }
  }

  /** Aliases and jobs repeat an edge. The statement that explains it best wins. */
  private keep(edge: Edge): void {
    const known = this.register(edge);
    if (known === edge) this.edges.push(edge);
    else if (compareExplanations(edge, known) > 0) Object.assign(known, edge, { via: edge.via ?? known.via });
    else
      Object.assign(known, {
        via: known.via ?? edge.via,
        isReformatted: known.isReformatted ?? edge.isReformatted,
      });
  }

  /** Returns the first edge that was stated between the same two places. */
  private register(edge: Edge): Edge {
    const earlier = this.edgesInto.get(edge.to);
    const known =
      earlier instanceof Map ? earlier.get(edge.from) : earlier?.find(({ from }) => from === edge.from);
    if (known) return known;
    if (!earlier) this.edgesInto.set(edge.to, [edge]);
    else if (earlier instanceof Map) earlier.set(edge.from, edge);
    else if (earlier.push(edge) > FEW_EDGES)
      this.edgesInto.set(edge.to, new Map(earlier.map((one) => [one.from, one])));
    return edge;
  }

  private depend(from: Asset | undefined, to: Asset | undefined): void {
    if (!from || !to || from === to) return;
    const sources = this.sourcesOf(to);
    if (sources.has(from)) return;
    sources.add(from);
    this.dependencies.push({ from, to });
  }
}

/** One column inside casts, trims and changes of case, as a catalog spells it. */
const REFORMAT = /^(?:(?:lower|upper|trim|cast|try_cast)\()+[\w."`]+(?:\)| as [\w ,(]+\))+(?: as [\w"`]+)?$/i;

// Where two statements conflict, a transform is the safer belief: labels spread only through copies.
const KIND_RANK = { unknown: 0, indirect: 1, copy: 2, transform: 3 };

function compareExplanations(a: Edge, b: Edge): number {
  return (
    KIND_RANK[a.kind] - KIND_RANK[b.kind] ||
    (a.origin === b.origin ? a.confidence - b.confidence : Number(b.expression === null))
  );
}

function danglingEnd({ asset, path, vertex }: End): DanglingEnd {
  if (vertex) return { asset, column: isColumn(vertex) ? vertex.name : null, isMissing: false };
  return { asset, column: path === null ? null : reduceFieldPath(path), isMissing: true };
}

/** `transformOperation` is free text: `COPY: <expr>`, `SQL: <expr>`, `IDENTITY`, `NONE` or a formula. */
export function derivationOf(entry: FineGrainedLineage, via: Asset | null): Derivation {
  const confidence = entry.confidenceScore ?? 1;
  const operation = entry.transformOperation?.trim();
  // Several columns on both sides do not say which feeds which.
  const isManyToMany = (entry.upstreams?.length ?? 0) > 1 && (entry.downstreams?.length ?? 0) > 1;
  if (!operation || isManyToMany || operation.toUpperCase() === 'NONE')
    return { kind: 'unknown', origin: 'catalog', expression: null, confidence, via };

  const copy = /^(?:COPY|IDENTITY)(?::\s*|$)/i.exec(operation);
  const expression = copy ? operation.slice(copy[0].length) : operation.replace(/^SQL:\s*/i, '');
  return {
    kind: copy ? 'copy' : 'transform',
    origin: 'catalog',
    expression: expression || null,
    isReformatted: REFORMAT.test(expression) || undefined,
    confidence,
    via,
  };
}
