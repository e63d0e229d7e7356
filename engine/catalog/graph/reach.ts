import { countVertices, numberOf } from '@/engine/catalog/by-id';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog, Vertex } from '@/engine/catalog/types';
import { carriesValues } from './trace';

/** The live assets that hold any of these places or lie downstream of them. */
export function reachOf(catalog: Catalog, places: readonly Vertex[]): Asset[] {
  let index = indexes.get(catalog);
  if (!index) {
    index = new ReachIndex(catalog);
    indexes.set(catalog, index);
  }
  return index.reachOf(places);
}

/** The live assets that depend on any of these places, at any distance, other than their own. */
export function dependentsOf(catalog: Catalog, places: readonly Vertex[]): Asset[] {
  const own = new Set(places.map(assetOf));
  return reachOf(catalog, places).filter((asset) => !own.has(asset));
}

/** Whether people or predictions see the asset's contents directly. */
export function isConsumer({ kind }: Asset): boolean {
  return kind !== 'dataset' && kind !== 'job' && kind !== 'feature';
}

const indexes = new WeakMap<Catalog, ReachIndex>();

/**
 * The downstream graph as integers. Every finding is ranked by its reach, and in a dense
 * catalog thousands of walks over objects would take longer than the rest of the scan.
 */
class ReachIndex {
  /** The steps out of vertex `v` are `targets[starts[v]]` up to `targets[starts[v + 1]]`. */
  private readonly starts: Int32Array;
  private readonly targets: Int32Array;
  private readonly assetIds: Int32Array;
  private readonly queue: Int32Array;
  /** The last walk that met each vertex, and each asset, so that nothing is cleared between walks. */
  private readonly vertexMetIn: Int32Array;
  private readonly assetMetIn: Int32Array;
  private walks = 0;

  constructor(private readonly catalog: Catalog) {
    const { assets, columns } = catalog;
    const size = countVertices(catalog);
    this.starts = new Int32Array(size + 1);
    this.targets = new Int32Array(catalog.edges.length + catalog.dependencies.length);
    this.assetIds = new Int32Array(size);
    this.queue = new Int32Array(size);
    this.vertexMetIn = new Int32Array(size);
    this.assetMetIn = new Int32Array(assets.length);
    let end = 0;
    for (const asset of assets) {
      for (const { id } of catalog.readersOf(asset)) this.targets[end++] = id;
      this.starts[asset.id + 1] = end;
      this.assetIds[asset.id] = asset.id;
    }
    for (const column of columns) {
      for (const edge of catalog.edgesOutOf(column))
        if (carriesValues(edge)) this.targets[end++] = numberOf(catalog, edge.to);
      this.starts[assets.length + column.id + 1] = end;
      this.assetIds[assets.length + column.id] = column.asset.id;
    }
  }

  reachOf(places: readonly Vertex[]): Asset[] {
    const { starts, targets, assetIds, queue, vertexMetIn, assetMetIn } = this;
    const walk = ++this.walks;
    let length = 0;
    const meet = (vertex: number): void => {
      if (vertexMetIn[vertex] === walk) return;
      vertexMetIn[vertex] = walk;
      queue[length++] = vertex;
    };
    for (const place of places) meet(numberOf(this.catalog, place));

    const reached: Asset[] = [];
    for (let at = 0; at < length; at++) {
      const vertex = queue[at] as number;
      for (let step = starts[vertex] as number; step < (starts[vertex + 1] as number); step++)
        meet(targets[step] as number);
      const assetId = assetIds[vertex] as number;
      if (assetMetIn[assetId] === walk) continue;
      assetMetIn[assetId] = walk;
      const asset = this.catalog.assets[assetId];
      if (asset?.presence === 'live') reached.push(asset);
    }
    return reached;
  }
}
