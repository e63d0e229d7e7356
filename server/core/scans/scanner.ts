import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { membersOfGroups } from '@/engine/catalog/addresses';
import type { AspectStore } from '@/engine/catalog/aspects/store';
import { CatalogDelta } from '@/engine/catalog/catalog-delta';
import { LinkMemory } from '@/engine/catalog/link-journal';
import type { Catalog } from '@/engine/catalog/types';
import { rosterOf } from '@/engine/findings/roster';
import { takeStoredPolicy } from '@/engine/policy/stored-policy';
import { diffObserved, observe } from '@/engine/reports/period/observations';
import type { Observation } from '@/engine/reports/period/trail';
import { groupsOwning } from '@/engine/routing/root-asset';
import { Carrier, type Worked } from '@/engine/scan/carrier';
import { describeLoss } from '@/engine/scan/source-gaps';
import { layOverStore } from '@/engine/writeback/overlay';
import { idsWhere } from '@/engine/writeback/reconcile';
import { storableCopy } from '@/server/platform/db/storable';
import { ProjectMemory } from '@/server/sources/dbt/project-memory';
import type { Reading } from '@/server/sources/read-sources';
import type { Progress } from '@/server/sources/source';
import { type AssembleOptions, assembleCatalog } from '@/server/sources/sql/assemble-catalog';
import { ParserPool } from '@/server/sources/sql/parser-pool';
import { SqlCache } from '@/server/sources/sql/sql-cache';
import { detect } from './detect';
import { handOverFindings } from './hand-over-findings';
import { readChanged, readWhole } from './read-source';
import { type MadeRows, RowMaker } from './row-maker';
import type { ScanHost, ScanOrder, ScanProduct } from './scan-protocol';
import { type PieceContents, packSnapshot, readSnapshot } from './snapshot';
import { summarizeScan } from './summarize-scan';
import { uncheckedIn } from './unchecked-assets';

const READING_SHARE = 0.65;
const PARSING_SHARE = 0.25;

/** What a snapshot holds, in memory. */
interface Known {
  snapshotId: string;
  store: AspectStore;
  /** Of the source alone. A scan with local changes builds another, and leaves this to the next. */
  catalog?: Catalog;
  /** Of the snapshot's pieces. None where it was opened, and not packed here. */
  contents: readonly PieceContents[];
  /** The uploads that it was read from, which never change. */
  files?: { ids: string[]; malformed: Reading['malformed'] };
  /** The catalog that its scan judged, local changes and all, and what was worked out from that. */
  judged?: { catalog: Catalog; worked: Worked; made: MadeRows; observations: Observation[] };
}

/**
 * Scans a catalog, and remembers it, so that the next scan does less. What it remembers is used only if the
 * snapshot of that scan has become the baseline, so a scan that was never saved leaves no trace in the next.
 */
export class Scanner {
  private last: Known | null = null;
  private readonly nodes = new ProjectMemory();
  private sql: AssembleOptions | undefined;

  async scan(order: ScanOrder, host: ScanHost): Promise<ScanProduct> {
    const { source, changes, home } = order;
    const reportWithin =
      (start: number, share: number) =>
      ({ label, fraction }: Progress): void =>
        host.report({ label, fraction: start + fraction * share });

    const known = await this.recall(order, host);
    const baseline = await this.baselineOf(order, known, host);
    const { store: read, malformed } = await this.read(order, known, host, reportWithin(0, READING_SHARE));

    host.report({ label: 'Resolving lineage', fraction: READING_SHARE });
    const isSameSource = read === known?.store;
    if (known && !isSameSource) read.shareWith(known.store);
    const { pieces, contents } = isSameSource
      ? { pieces: known.contents.map((_, position) => position), contents: known.contents }
      : packSnapshot(read, known ?? undefined);
    const store = read.copy();
    layOverStore(store, changes);
    const lostWriteIds = idsWhere(false, order.writes, store.entities);
    const storedPolicy = takeStoredPolicy(store);
    const stored = order.adoptsPolicy ? storedPolicy() : null;
    // Whoever can edit the catalog must not be able to make this console write to it.
    const adoptedPolicy = stored && { ...stored, writeBack: order.policy.writeBack };
    const onProgress = reportWithin(READING_SHARE, PARSING_SHARE);
    const catalog =
      isSameSource && baseline && changes.length === 0
        ? { ...baseline }
        : await assembleCatalog(store, { ...this.sqlIn(home), onProgress });

    host.report({ label: 'Running the detectors', fraction: READING_SHARE + PARSING_SHARE });
    const policy = adoptedPolicy ?? order.policy;
    const last = known?.judged && { ...known.judged, delta: new CatalogDelta(known.judged.catalog, catalog) };
    const carrier = new Carrier({ catalog, policy, baseline }, last);
    const { found, recheckedIds, notChecked, rules } = detect(
      catalog,
      baseline,
      { ...order, policy },
      carrier,
    );

    host.report({ label: 'Saving the findings', fraction: 0.95 });
    const rows = new RowMaker(catalog, last);
    const findings = await handOverFindings(
      found,
      { rows, roster: rosterOf(store), earlier: order.earlier },
      host,
    );
    const observations = observe(catalog, policy, { rules, notChecked, malformed: malformed.count });
    const snapshotId = randomUUID();
    // A copy, so that all that the detectors remember by this catalog can be collected.
    const kept = { ...catalog };
    this.last = {
      ...{ snapshotId, store: read, contents },
      judged: { catalog: kept, worked: carrier.worked, made: rows.made, observations },
      catalog: changes.length === 0 ? kept : isSameSource ? known.catalog : undefined,
      files: 'fileIds' in source ? { ids: source.fileIds, malformed } : undefined,
    };
    return {
      ...{ findings, recheckedIds, adoptedPolicy, lostWriteIds },
      summary: storableCopy(summarizeScan(catalog, malformed, notChecked)),
      ownerGroups: membersOfGroups(store, groupsOwning(catalog.assets)),
      loss: describeLoss(catalog, baseline),
      unchecked: storableCopy(uncheckedIn(notChecked)),
      observations: storableCopy(last ? diffObserved(last.observations, observations) : observations),
      snapshot: { id: snapshotId, pieces },
      absorbedChangeIds: idsWhere(true, changes, read.entities),
    };
  }

  private sqlIn(home: string): AssembleOptions {
    if (this.sql?.home !== home)
      this.sql = {
        home,
        cache: new SqlCache(home),
        parser: new ParserPool({ keepsThread: true }),
        memory: new LinkMemory(),
      };
    return this.sql;
  }

  /** The last good scan's snapshot, which is opened only if it is not remembered. */
  private async recall({ baseline }: ScanOrder, host: ScanHost): Promise<Known | null> {
    const snapshotId = baseline && 'snapshotId' in baseline ? baseline.snapshotId : null;
    if (this.last?.snapshotId === snapshotId) return this.last;
    this.last = null;
    if (snapshotId)
      this.last = { snapshotId, store: await readSnapshot(await host.readBlob(snapshotId)), contents: [] };
    return this.last;
  }

  private async baselineOf(
    { baseline, home }: ScanOrder,
    known: Known | null,
    host: ScanHost,
  ): Promise<Catalog | null> {
    const assemble = (store: AspectStore): Promise<Catalog> => {
      takeStoredPolicy(store);
      return assembleCatalog(store, this.sqlIn(home));
    };
    if (!known)
      return baseline && 'folder' in baseline
        ? assemble((await readWhole(baseline, { readBlob: host.readBlob, memory: this.nodes })).store)
        : null;
    known.catalog ??= await assemble(known.store.copy());
    return known.catalog;
  }

  private async read(
    { source }: ScanOrder,
    known: Known | null,
    host: ScanHost,
    onProgress: (progress: Progress) => void,
  ): Promise<Reading> {
    if (known && 'changedUrns' in source) return readChanged(source, known.store.copy(), onProgress);
    if (known?.files && 'fileIds' in source && isDeepStrictEqual(known.files.ids, source.fileIds))
      return { store: known.store, malformed: known.files.malformed };
    return readWhole(source, { readBlob: host.readBlob, memory: this.nodes, onProgress });
  }
}
