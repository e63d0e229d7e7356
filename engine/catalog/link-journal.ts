import { append } from '@/engine/base/collections';
import { isSameJson } from '@/engine/base/same-json';
import type { AssetColumns, ColumnChange, ColumnTable } from './column-table';
import type { LineageTable, Links } from './lineage-table';
import type { TableShape } from './table-shape';
import type { Asset, Column, Label } from './types';

/** Finds what an earlier build's assets and columns are in this one. */
export interface Present {
  asset(earlier: Asset): Asset;
  column(earlier: Column): Column;
}

/** The linking of one entity's declared lineage, or of one script. */
export interface LinkStep<Outcome> {
  holder: string;
  /** Plain data. With the shapes of the assets that `link` notes, it must settle all that `link` does. */
  input: unknown;
  link(): Outcome;
  /** For a step that depends on more than that. */
  stillHolds?(earlier: Outcome): boolean;
  /** For an outcome that refers to assets or columns. */
  carry?(earlier: Outcome, present: Present): Outcome;
}

interface Entry {
  input: unknown;
  /** Each asset that the step met, as it was then. */
  met: readonly [Asset, TableShape][];
  changes: readonly ColumnChange[];
  links: Links;
  outcome: unknown;
}

/** How a catalog was linked. It refers to no other catalog, so keeping one does not keep those before it. */
interface History {
  entries: ReadonlyMap<string, readonly Entry[]>;
  /** Both by URN. */
  assets: ReadonlyMap<string, AssetColumns>;
  labels: ReadonlyMap<string, Label>;
  /** By id, how many columns its asset had when a column was made. */
  ordinals: readonly number[];
  /** The holder of each step that could not be repeated from the build before. */
  linked: readonly string[];
}

/** For a process that builds much the same catalog again and again. Only a build that ends well writes to it. */
export class LinkMemory {
  last: History | undefined;
}

interface Build {
  byUrn: ReadonlyMap<string, Asset>;
  labels: History['labels'];
  columns: ColumnTable;
  lineage: LineageTable;
}

/**
 * Notes what each step of a build read and wrote. A step that would read what it read in the earlier build is not
 * run: what it wrote is written again, at the same point of the build. So ids and orders are those of a first build.
 * The earlier build is only read, and may be of any catalog at all.
 */
export class LinkJournal {
  private readonly entries = new Map<string, Entry[]>();
  private readonly linked: string[] = [];
  /** By the earlier id. */
  private readonly presentAssets: (Asset | undefined)[];
  private earlier: History | undefined;
  private met: Map<Asset, TableShape> | undefined;

  constructor(
    private readonly build: Build,
    private readonly memory?: LinkMemory,
  ) {
    this.earlier = memory?.last;
    this.presentAssets = Array.from({ length: this.earlier?.assets.size ?? 0 });
  }

  earlierAssetOf(urn: string): AssetColumns | undefined {
    return this.earlier?.assets.get(urn);
  }

  /** A step must note each asset before it looks at its columns, or links it. */
  note<Found extends Asset | undefined>(asset: Found): Found {
    if (asset && this.met?.has(asset) === false) this.met.set(asset, this.build.columns.shapeOf(asset));
    return asset;
  }

  run<Outcome>(step: LinkStep<Outcome>): Outcome {
    if (!this.memory) return step.link();
    const { columns, lineage } = this.build;
    const { holder, input } = step;
    const known = this.earlier?.entries.get(holder)?.find((entry) => this.holds(entry, step));
    if (known?.met.every(([asset]) => this.present.asset(asset) === asset)) return this.keep(known, step);

    const met = new Map<Asset, TableShape>();
    const changesBefore = columns.changes.length;
    const links: Links = { edges: [], dependencies: [], dangling: [], garbled: [] };
    if (!known) this.linked.push(holder);

    this.met = met;
    lineage.noteIn(links);
    const outcome = known ? this.repeat(known, step) : step.link();
    lineage.noteIn(undefined);
    this.met = undefined;

    append(this.entries, holder, {
      input,
      met: [...met],
      changes: columns.changes.slice(changesBefore),
      links,
      outcome,
    });
    return outcome;
  }

  close(): void {
    const { memory, entries, linked } = this;
    const { columns, labels } = this.build;
    this.earlier = undefined;
    if (!memory) return;
    const assets = new Map(columns.parts.map((part) => [part.asset.urn, part]));
    memory.last = { entries, assets, labels, ordinals: columns.ordinals, linked };
  }

  private holds<Outcome>({ input, met, outcome }: Entry, step: LinkStep<Outcome>): boolean {
    const { byUrn, columns } = this.build;
    if (!isSameJson(input, step.input)) return false;
    for (const [{ id, urn }, shape] of met) {
      const asset = this.presentAssets[id] ?? byUrn.get(urn);
      if (!asset || columns.shapeOf(asset) !== shape) return false;
      this.presentAssets[id] = asset;
    }
    return step.stillHolds?.(outcome as Outcome) ?? true;
  }

  private repeat<Outcome>({ met, changes, links, outcome }: Entry, step: LinkStep<Outcome>): Outcome {
    const { columns, lineage } = this.build;
    const { present } = this;
    for (const [asset] of met) this.note(present.asset(asset));
    for (const change of changes) columns.change({ ...change, asset: present.asset(change.asset) });
    lineage.repeat(links, present);
    return this.carry(outcome as Outcome, step);
  }

  /** Every asset that the step met is kept, and so its edges are too. */
  private keep<Outcome>(entry: Entry, step: LinkStep<Outcome>): Outcome {
    const outcome = this.carry(entry.outcome as Outcome, step);
    this.build.lineage.keep(entry.links);
    append(this.entries, step.holder, { ...entry, input: step.input, outcome });
    return outcome;
  }

  private carry<Outcome>(outcome: Outcome, step: LinkStep<Outcome>): Outcome {
    return step.carry ? step.carry(outcome, this.present) : outcome;
  }

  /** Assets with one shape have had their columns made in one order. */
  private readonly present: Present = {
    asset: ({ id }) => this.presentAssets[id] as Asset,
    column: ({ id, asset }) =>
      this.build.columns.madeAt(this.present.asset(asset), this.earlier?.ordinals[id] as number),
  };
}
