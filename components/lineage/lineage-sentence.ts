import { unique } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import type { Direction, LineageView } from '@/engine/reports/views/lineage-view';

/** Answers "where does this come from, and where does it go?" in words. */
export function lineageSentence({ totals, cards }: LineageView, direction: Direction | null): string {
  const reports =
    totals.consumers > 0
      ? `, ${count(totals.consumers, 'report or model', 'reports or models')} among them`
      : '';
  const clauses = [
    direction !== 'downstream' &&
      (totals.upstream > 0 ? `comes from ${count(totals.upstream, 'asset')}` : 'has no known source'),
    direction !== 'upstream' &&
      (totals.downstream > 0
        ? `flows into ${count(totals.downstream, 'asset')}${reports}`
        : 'flows into no known asset'),
  ];
  const platforms = unique(cards.filter(({ lit }) => lit).flatMap((card) => card.platforms)).map(
    platformName,
  );
  const route = platforms.length > 1 ? ` Its path crosses ${listOf(platforms, 8)}.` : '';
  const picks =
    totals.indirect > 0
      ? ` It is used to filter, join or group the rows of ${count(totals.indirect, 'asset')}.`
      : '';
  return `It ${clauses.filter(Boolean).join(' and ')}.${picks}${route}`;
}
