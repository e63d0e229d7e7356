import { folderOf } from '@/engine/catalog/folder';
import { isAssumedCopy } from '@/engine/catalog/graph/is-copy';
import { assetOf, isColumn, placeOf } from '@/engine/catalog/place';
import type { Asset, Column, Dependency, Edge, Vertex } from '@/engine/catalog/types';
import { type GraphView, type Link, plainLink } from './graph-view';
import type { ViewContext } from './view-context';

/** Collects lit places and links into a GraphView. */
export class ViewBuilder {
  private readonly cards = new Map<Asset, { lit: boolean; columns: Set<Column> }>();
  private readonly links = new Map<string, Link>();
  /** A job that carries a lit column is drawn as that edge, so it is no hidden neighbour. */
  private readonly jobsOnLinks = new Set<Asset>();

  constructor(private readonly context: ViewContext) {}

  has(asset: Asset): boolean {
    return this.cards.has(asset);
  }

  show(asset: Asset): { lit: boolean; columns: Set<Column> } {
    const card = this.cards.get(asset) ?? { lit: false, columns: new Set<Column>() };
    this.cards.set(asset, card);
    return card;
  }

  light(vertex: Vertex): void {
    const card = this.show(assetOf(vertex));
    card.lit = true;
    if (isColumn(vertex)) card.columns.add(vertex);
  }

  connect(link: Edge | Dependency, state: Link['state']): void {
    for (const end of [link.from, link.to]) {
      if (state === 'lit') this.light(end);
      else this.show(assetOf(end));
    }
    const plain = plainLink(placeOf(link.from), placeOf(link.to), 'table', state);
    if (!('kind' in link)) {
      this.add(plain);
      return;
    }
    const { kind, origin, expression, confidence, via } = link;
    if (via) this.jobsOnLinks.add(via);
    const details = { kind, origin, expression, confidence, via: via?.name ?? null };
    this.add({ ...plain, ...details, isAssumedCopy: isAssumedCopy(this.context.catalog, link) });
  }

  /** The first statement of a link stands, so add the lit ones first. */
  add(link: Link): void {
    if (!this.links.has(link.id)) this.links.set(link.id, link);
  }

  /** Adds the direct neighbours of an asset that the view lacks, dimmed. */
  expand(asset: Asset, direction: 'upstream' | 'downstream'): void {
    for (const dependency of this.hidden(asset, direction)) this.connect(dependency, 'dimmed');
  }

  build(anchors: Iterable<Asset>): GraphView {
    const links = [...this.links.values()];
    const cards = [...this.cards].map(([asset, { lit, columns }]) => ({
      ...this.context.summarize(asset),
      folder: folderOf(asset),
      lit,
      // In the order in which they were lit, which keeps the links of parallel paths from crossing.
      rows: [...columns].map(this.context.rowOf),
      columnCount: asset.columns.length,
      moreUpstream: this.hidden(asset, 'upstream').length,
      moreDownstream: this.hidden(asset, 'downstream').length,
    }));
    return { cards, links, anchors: [...new Set(anchors)].map(({ urn }) => urn) };
  }

  private hidden(asset: Asset, direction: 'upstream' | 'downstream'): Dependency[] {
    const { sourcesOf, readersOf } = this.context.catalog;
    const isHidden = (other: Asset): boolean => !this.has(other) && !this.jobsOnLinks.has(other);
    return direction === 'upstream'
      ? sourcesOf(asset)
          .filter(isHidden)
          .map((from) => ({ from, to: asset }))
      : readersOf(asset)
          .filter(isHidden)
          .map((to) => ({ from: asset, to }));
  }
}
