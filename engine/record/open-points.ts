import { unique } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import { mentionAll } from '@/engine/catalog/asset-summary';
import type { Asset } from '@/engine/catalog/types';
import type { Activity } from '@/engine/policy/activities';
import { describePlace } from '@/engine/policy/places';
import { isLonger, parseRetention } from '@/engine/policy/retention';
import type { Places } from '@/engine/privacy/places';
import type { Flows } from './flows';
import type { ActivityRecord } from './record-schema';

interface Evidence {
  activity: Activity;
  tables: readonly Asset[];
  flows: Flows;
  places: Places;
  /** What holds or receives its data, and has no region. */
  unlocated: readonly Asset[];
  /** The tables in its places that may hold more personal data than shows. */
  unseen: readonly Asset[];
}

/** What an activity's entry still lacks, and where the catalog says otherwise. */
export function openPointsOf(
  { data, people, transfers }: Pick<ActivityRecord, 'data' | 'people' | 'transfers'>,
  { activity, tables, flows, places, unlocated, unseen }: Evidence,
): string[] {
  const named = (assets: readonly Asset[]): string => listOf(mentionAll(assets));
  const idle = activity.places.filter((place) => !tables.some(places.matcher([place])));
  const special = data.filter(({ isSpecial }) => isSpecial).map(({ label }) => label.toLowerCase());
  const abroad = (leaves: true | null, verb: string): string | false => {
    const regions = unique(transfers.filter(({ leavesEea }) => leavesEea === leaves).map(({ to }) => to));
    return (
      regions.length > 0 &&
      !activity.safeguards &&
      `Its data ${verb} the EEA, for ${listOf(regions)}, and no safeguard is stated.`
    );
  };
  const limit = parseRetention(activity.retention);
  const overdue = tables.filter((table) => {
    const kept = places.retentionOf(table)?.value;
    return limit && kept && !table.isView && isLonger(kept, limit);
  });
  return [
    activity.places.length === 0 && 'It has no places, so the catalog says nothing of its data.',
    idle.length > 0 && `No table with personal data was found in ${listOf(idle.map(describePlace))}.`,
    unseen.length > 0 && `${named(unseen)} could not be fully read, so categories of data may be missing.`,
    tables.length > 0 &&
      people.length === 0 &&
      'The names do not show whose data it is. Add the categories of people.',
    special.length > 0 &&
      !activity.specialCondition &&
      `It holds ${listOf(special)}, and states no condition under Article 9 or 10.`,
    abroad(true, 'leaves'),
    abroad(null, 'may leave'),
    tables.length > 0 &&
      !limit &&
      `Its retention is no plain period, such as 2 years, so it was not compared with how long its tables are kept.`,
    overdue.length > 0 &&
      `${named(overdue)} ${overdue.length === 1 ? 'is' : 'are'} kept longer than ${activity.retention}.`,
    unlocated.length > 0 &&
      `No region is stated for ${count(unlocated.length, 'asset')} with its data, so transfers may be missing: ${named(unlocated)}.`,
    flows.untraced.length > 0 &&
      `No column lineage shows what goes into ${named(flows.untraced)}, so recipients and transfers may be missing.`,
  ].filter((point) => typeof point === 'string');
}
