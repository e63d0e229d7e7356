import { unique, uniqueBy } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import { mention, mentionAll } from '@/engine/catalog/asset-summary';
import { carriesValues } from '@/engine/catalog/graph/trace';
import { upstreamFirst } from '@/engine/catalog/graph/upstream-first';
import { pathsThrough, type Trail, walk } from '@/engine/catalog/graph/walk';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Column } from '@/engine/catalog/types';
import type { Detector, Draft } from '@/engine/findings/detector';
import { placesOf } from '@/engine/privacy/places';
import type { RegisterEntry } from '@/engine/privacy/register';
import { unseenPlaces } from '@/engine/privacy/unseen-places';
import { describeKeyless, describeUndecided, membershipOf } from '@/engine/record/membership';

export const unrecordedProcessing: Detector = {
  name: 'unrecorded-processing',
  title: 'Unrecorded processing',
  description: 'A table holds personal data, and belongs to no activity in the record of processing.',
  reliesOn: ['schemaMetadata'],
  appliesTo: (_, { activities }) => activities.length > 0,
  run({ catalog, policy, canJudge }) {
    if (policy.activities.length === 0) return { drafts: [], gaps: [] };
    const { personal, unrecorded, undecided, keyless } = membershipOf(catalog, policy);
    const waiting = new Set(unrecorded.filter(canJudge));
    const entries = new Map([...personal.values()].flat().map((entry) => [entry.column, entry]));
    const copiesOf = (column: Column): Column[] =>
      catalog
        .edgesOutOf(column)
        .filter(carriesValues)
        .map(({ to }) => to)
        .filter(isColumn)
        .filter((to) => entries.has(to) && waiting.has(to.asset));

    // The first table on the way stands for those that copy from it.
    const drafts: Draft[] = [];
    for (const table of upstreamFirst(catalog)) {
      if (!waiting.has(table)) continue;
      const trail = walk(personal.get(table)?.map(({ column }) => column) ?? [], copiesOf);
      const tables = unique([...trail.keys()].map(({ asset }) => asset));
      for (const one of tables) waiting.delete(one);
      drafts.push(
        draftOf(
          table,
          trail,
          tables.flatMap((one) => personal.get(one) ?? []),
        ),
      );
    }
    const silent = catalog.assets.filter(
      (asset) => asset.kind === 'dataset' && canJudge(asset) && !personal.has(asset),
    );
    const isRecorded = placesOf(catalog, policy).matcher(policy.activities.flatMap(({ places }) => places));
    return {
      drafts,
      gaps: [
        { reason: describeUndecided(undecided), assets: undecided, skipped: true },
        { reason: describeKeyless(keyless), assets: keyless, skipped: false },
        ...unseenPlaces(
          catalog,
          policy,
          silent.filter((asset) => !isRecorded(asset)),
        ).map((gap) => ({ ...gap, skipped: false })),
      ],
    };
  },
};

function draftOf(table: Asset, trail: Trail<Column>, entries: readonly RegisterEntry[]): Draft {
  const own = entries.filter(({ column }) => column.asset === table);
  const arrivals = uniqueBy(trail.keys(), ({ asset }) => asset).filter(({ asset }) => asset !== table);
  const copies = arrivals.map(({ asset }) => asset);
  const held = unique(
    own.toSorted((a, b) => Number(b.isSpecial) - Number(a.isSpecial)).map(({ detail }) => detail),
  );
  const spread =
    copies.length > 0 ? ` Nor does any cover ${listOf(mentionAll(copies))}, where that data goes.` : '';
  return {
    cause: [table],
    severity: entries.some(({ isSpecial }) => isSpecial) ? 'high' : 'medium',
    title: `${mention(table)}${copies.length > 0 ? ` and ${count(copies.length, 'table')} downstream are` : ' is'} in no recorded activity`,
    summary: `${mention(table)} holds ${listOf(held)}, and no activity in the record of processing covers it.${spread}`,
    remedy: 'Add it to the places of an activity, declare a new activity, or stop keeping the data.',
    asset: table,
    columns: own.map(({ column }) => column.name),
    extent: [table, ...copies].map(({ name }) => name.toLowerCase()),
    affected: entries.map(({ column }) => column),
    proof: pathsThrough(trail, [...own.map(({ column }) => column), ...arrivals]),
    evidence: own.map(({ column, detail, evidence }) => ({
      at: column,
      text: `It holds ${detail}. ${evidence()}.`,
    })),
  };
}
