import { compareText } from '@/engine/base/collections';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { Directory } from '@/engine/catalog/directory';
import { LinkMemory } from '@/engine/catalog/link-journal';
import { type Person, rosterOf } from '@/engine/findings/roster';
import type { Policy } from '@/engine/policy/policy';
import { takeStoredPolicy } from '@/engine/policy/stored-policy';
import { createViewContext, type ViewContext } from '@/engine/reports/views/view-context';
import type { EntityView } from '@/engine/writeback/entity-view';
import { type LocalChange, layOverStore } from '@/engine/writeback/overlay';
import type { StoredBlob } from '@/server/platform/blob-store';
import { type AssembleOptions, assembleCatalog } from '@/server/sources/sql/assemble-catalog';
import { SqlCache } from '@/server/sources/sql/sql-cache';
import { SnapshotReader } from './snapshot-reader';

const MAX_PEOPLE = 30;

/** A snapshot holds the source alone. Approved local changes are laid over it when it is loaded. */
export interface SnapshotParts {
  snapshot: StoredBlob;
  changes: LocalChange[];
  policy: Policy;
}

export interface LoadedSnapshot extends ViewContext {
  /** The source's entities, without their lineage and SQL. */
  source: AspectStore;
  people: readonly Person[];
}

/** Loads snapshots, and keeps what the last has in common with the next. */
export function createSnapshotLoader(home: string): (parts: SnapshotParts) => Promise<LoadedSnapshot> {
  const reader = new SnapshotReader();
  const options = { home, cache: new SqlCache(home), memory: new LinkMemory() };
  return async ({ snapshot, ...parts }) => load(await reader.read(snapshot), parts, options);
}

async function load(
  store: AspectStore,
  { changes, policy }: Omit<SnapshotParts, 'snapshot'>,
  options: AssembleOptions,
): Promise<LoadedSnapshot> {
  const source = new AspectStore();
  for (const [urn, aspects] of store.entities) {
    const { upstreamLineage, dataJobInputOutput, viewProperties, queryProperties, inputFields, ...kept } =
      aspects;
    source.entities.set(urn, kept);
  }
  layOverStore(store, changes);
  takeStoredPolicy(store);
  const people = rosterOf(store).people.toSorted((a, b) =>
    compareText(a.name.toLowerCase(), b.name.toLowerCase()),
  );
  return { ...createViewContext(await assembleCatalog(store, options), policy), source, people };
}

export function entitiesIn({ source }: LoadedSnapshot, urns: readonly string[]): EntityView {
  return new Map(urns.filter((urn) => source.entities.has(urn)).map((urn) => [urn, source.get(urn)]));
}

export function namesIn({ source }: LoadedSnapshot, urns: readonly string[]): Map<string, string> {
  const directory = new Directory(source);
  return new Map(urns.map((urn) => [urn, directory.nameOf(urn)]));
}

export function peopleIn({ people }: LoadedSnapshot, text: string): Person[] {
  const wanted = text.trim().toLowerCase();
  const matches = ({ urn, handles }: Person): boolean =>
    urn === text.trim() || handles.some((handle) => !handle.startsWith('urn:') && handle.includes(wanted));
  return people.filter(matches).slice(0, MAX_PEOPLE);
}
