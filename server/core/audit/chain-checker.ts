import { type ChainedEntry, chainedEntrySchema, hashOfEntry } from './entry-hash';

export interface ChainFault {
  kind: 'changed' | 'removed' | 'added' | 'reordered';
  /** The place in the trail at which the export stops being it. */
  position: number;
  /** Where to look in the file. */
  line: number;
}

export interface ChainResult {
  /** The last entry of the unbroken part. */
  last: ChainedEntry | null;
  fault: ChainFault | null;
  /** The entry that has the hash that was looked for. */
  noted: ChainedEntry | null;
  /** The entry at which an upgrade chained all earlier ones. */
  chained: ChainedEntry | null;
}

/** Follows a trail entry by entry. Past the first break it only looks for the entry that was due, to tell what happened. */
export class ChainChecker {
  readonly result: ChainResult = { last: null, fault: null, noted: null, chained: null };
  private lastLine = 0;
  /** What the break is if the entry that was due turns up later. */
  private ifFoundLater: ChainFault | null = null;

  constructor(private readonly notedHash?: string) {}

  /** `value` is whatever the file holds in an entry's place. */
  take(value: unknown, line: number): void {
    const { result } = this;
    const entry = chainedEntrySchema.safeParse(value).data;
    if (result.fault) {
      if (entry && this.isDue(entry)) result.fault = this.ifFoundLater;
    } else if (entry?.position === this.duePosition && this.isDue(entry)) {
      result.last = entry;
      this.lastLine = line;
      if (entry.hash === this.notedHash) result.noted = entry;
      if (entry.action === 'chained') result.chained = entry;
    } else {
      [result.fault, this.ifFoundLater] = this.explanationsOf(entry, line);
    }
  }

  private get duePosition(): number {
    return (this.result.last?.position ?? 0) + 1;
  }

  /** Whether it is the next entry, even if it has been given another number. */
  private isDue(entry: ChainedEntry): boolean {
    const { last } = this.result;
    return (
      entry.previousHash === (last?.hash ?? null) &&
      entry.catalogId === (last ?? entry).catalogId &&
      entry.hash === hashOfEntry({ ...entry, position: this.duePosition })
    );
  }

  /** The fault if the entry that was due is nowhere in the file, and the fault if it comes later. */
  private explanationsOf(entry: ChainedEntry | undefined, line: number): [ChainFault, ChainFault] {
    const { last } = this.result;
    const position = this.duePosition;
    const here = (kind: ChainFault['kind']): ChainFault => ({ kind, position, line });
    if (!entry || entry.hash !== hashOfEntry(entry)) return [here('changed'), here('added')];
    if (entry.catalogId !== (last ?? entry).catalogId) return [here('added'), here('added')];
    if (entry.position > position) return [here('removed'), here('reordered')];
    if (!last) return [here('changed'), here('added')];

    // Whoever knows the recipe can give an entry a good hash. The entry after it then does not follow from it.
    const before = (kind: ChainFault['kind']): ChainFault => ({
      kind,
      position: last.position,
      line: this.lastLine,
    });
    if (entry.position === position) return [before('changed'), here('added')];
    const wasDisplaced = entry.position === last.position && entry.hash !== last.hash;
    return [wasDisplaced ? before('added') : here('added'), here('added')];
  }
}
