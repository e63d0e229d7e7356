import { pick } from '@/engine/base/collections';
import type { Roster } from '@/engine/findings/roster';
import { createShortener } from '@/engine/findings/shorten-findings';
import type { Sighting } from '@/server/core/findings/stored-finding';
import { storableCopy } from '@/server/platform/db/storable';
import type { Found } from './detect';
import type { RowMaker } from './row-maker';
import type { ScanHost, ScanOrder } from './scan-protocol';

/** The embedded database answers nobody else while it takes in a slice. */
const SLICE_CHARACTERS = 2 ** 16;

/** Sends the findings that differ from the stored ones to be staged, a slice at a time. Returns them all in brief. */
export async function handOverFindings(
  found: readonly Found[],
  { rows, roster, earlier }: { rows: RowMaker; roster: Roster; earlier: ScanOrder['earlier'] },
  host: Pick<ScanHost, 'stage'>,
): Promise<Sighting[]> {
  const shorten = createShortener();
  // A row that is still rated on an earlier scale is written anew.
  const storedDigests = new Map(
    earlier.map(({ id, digest, firstSeverity }) => [id, firstSeverity && digest]),
  );
  const sightings: Sighting[] = [];
  let slice = '';
  let staging: Promise<void> | undefined;
  // The next slice is made while the database takes in this one.
  const flush = async (): Promise<void> => {
    await staging;
    staging = slice === '' ? undefined : host.stage(`[${slice}]`);
    slice = '';
  };

  for (const { finding: whole, fix, setAside, scanId } of found) {
    const finding = shorten(whole);
    const counted = finding.affectedOmitted ? rows.facetsAt(whole.affected) : undefined;
    const input = { finding, fix: fix?.(roster) ?? {}, setAside, scanId, counted };
    const isOfShards = finding.shards !== undefined;
    // One about shards may take over another shard's row, whatever its own holds.
    const stored = isOfShards ? undefined : storedDigests.get(finding.id);
    const { json, digest } =
      stored && rows.repeats(input, stored) ? { json: '', digest: stored } : rows.make(input);
    const isStaged = digest !== stored;
    const brief = storableCopy({
      ...pick(finding, ['id', 'aliasIds', 'detector', 'severity', 'extent']),
      setAside,
    });
    sightings.push({ ...brief, digest, isOfShards, isStaged });
    if (isStaged) slice += slice === '' ? json : `,${json}`;
    if (slice.length >= SLICE_CHARACTERS) await flush();
  }
  await flush();
  await staging;
  return sightings;
}
