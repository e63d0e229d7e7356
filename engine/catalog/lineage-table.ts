import { memoize, NONE } from '@/engine/base/collections';
import type { FineGrainedLineage } from './aspects/schemas';
import { isWellFormed, parseFieldUrn } from './aspects/urn';
import { reduceFieldPath } from './column-lookup';
import type { ColumnTable } from './column-table';
import type { DeclaredLineage } from './declared-lineage';
import type { Present } from './link-journal';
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

export type Derivation = Omit<Edge, 'from' | 'to'>;

const UNEXPLAINED: Derivation = {
  kind: 'unknown',
  origin: 'catalog',
  expression: null,
  confidence: 1,
  via: null,
};

/** What one step of a build stated, whether or not another step states it too. */
export interface Links {
  edges: Edge[];
  dependencies: Dependency[];
  dangling: DanglingEdge[];
  garbled: Asset[];
}

/** Resolves declared lineage into edges, dependencies and dangling edges. */
export class LineageTable {
  /** As they were stated, and so with repeats. See `mergeEdges`. */
  readonly edges: Edge[] = [];
  readonly dependencies: Dependency[] = [];
  readonly dangling = new Map<string, DanglingEdge>();
  /** The assets whose lineage names something that is no URN. */
  readonly garbled = new Set<Asset>();
  /** Each source of an asset, with the links that last stated it. */
  private readonly sources = memoize((_reader: Asset) => new Map<Asset, Links | undefined>());
  private links: Links | undefined;
  private recentParents: Parent[] = [];

  constructor(
    private readonly assetFor: (urn: string) => Asset | undefined,
    private readonly columns: ColumnTable,
  ) {}

  /** Adds all that is stated from now on to `links` too. */
  noteIn(links: Links | undefined): void {
    this.recentParents = [];
    this.links = links;
  }

  /** States again what a step of an earlier build did. */
  repeat({ edges, dependencies, dangling, garbled }: Links, present: Present): void {
    for (const { from, to } of dependencies) this.depend(present.asset(from), present.asset(to));
    for (const edge of edges) {
      const { from, to, via } = edge;
      const target = isColumn(to) ? present.column(to) : present.asset(to);
      this.addEdge(present.column(from), target, edge, via && present.asset(via));
    }
    const endOf = (end: DanglingEnd): DanglingEnd => ({ ...end, asset: present.asset(end.asset) });
    for (const { from, to } of dangling) this.addDangling(endOf(from), endOf(to));
    for (const asset of garbled) this.addGarbled(present.asset(asset));
  }

  /** The same, where this build has kept the assets at both ends. */
  keep({ edges, dependencies, dangling, garbled }: Links): void {
    for (const { from, to } of dependencies) this.depend(from, to);
    for (const edge of edges) this.edges.push(edge);
    for (const { from, to } of dangling) this.addDangling(from, to);
    for (const asset of garbled) this.addGarbled(asset);
  }

  sourcesOf(reader: Asset): Iterable<Asset> {
    return this.sources(reader).keys();
  }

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
    if (!isWellFormed(urn)) this.addGarbled(holder);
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

    if (!source.vertex || !target.vertex) this.addDangling(danglingEnd(source), danglingEnd(target));
    else if (isColumn(source.vertex)) this.addEdge(source.vertex, target.vertex, derivation, derivation.via);
  }

  private addEdge(from: Column, to: Vertex, derivation: Derivation, via: Asset | null): void {
    const { kind, origin, expression, isReformatted, confidence } = derivation;
    const edge = { from, to, kind, origin, expression, isReformatted, confidence, via };
    this.edges.push(edge);
    this.links?.edges.push(edge);
  }

  private addDangling(from: DanglingEnd, to: DanglingEnd): void {
    const edge = { from, to };
    this.dangling.set(JSON.stringify([from.asset.id, from.column, to.asset.id, to.column]), edge);
    this.links?.dangling.push(edge);
  }

  private addGarbled(holder: Asset): void {
    this.garbled.add(holder);
    this.links?.garbled.push(holder);
  }

  private depend(from: Asset | undefined, to: Asset | undefined): void {
    if (!from || !to || from === to) return;
    const sources = this.sources(to);
    const isNew = !sources.has(from);
    if (!isNew && sources.get(from) === this.links) return;
    const dependency = { from, to };
    sources.set(from, this.links);
    this.links?.dependencies.push(dependency);
    if (isNew) this.dependencies.push(dependency);
  }
}

/** One column inside casts, trims and changes of case, as a catalog spells it. */
const REFORMAT = /^(?:(?:lower|upper|trim|cast|try_cast)\()+[\w."`]+(?:\)| as [\w ,(]+\))+(?: as [\w"`]+)?$/i;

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
