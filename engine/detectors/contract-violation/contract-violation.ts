import { groupBy, unique, uniqueBy } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import type { Asset } from '@/engine/catalog/types';
import { type Breach, DOUBTS, type Doubt, judge } from '@/engine/contracts/judge';
import type { Detector, DetectorContext, Gap } from '@/engine/findings/detector';
import { violationsOf } from './violation';

type PlacedDoubt = Doubt & { asset: Asset };

export const contractViolation: Detector = {
  name: 'contract-violation',
  title: 'Contract violation',
  description: 'A table no longer keeps its data contract.',
  reliesOn: ['schemaMetadata', 'status'],
  judgesGoneColumns: true,
  appliesTo: ({ contracts }) => contracts.size > 0,

  run(context) {
    const { catalog, exceptions, canJudge } = context;
    const broken = new Map<Asset, Breach[]>();
    const doubts: PlacedDoubt[] = [];
    for (const [asset, contracts] of catalog.contracts) {
      if (!canJudge(asset)) continue;
      const judgements = contracts.map((contract) => judge(contract, catalog));
      const breaches = judgements
        .flatMap((judgement) => judgement.breaches)
        .filter(({ name }) => !exceptions.suppressesColumn(asset, name));
      // Two contracts may make the same promise.
      if (breaches.length > 0)
        broken.set(
          asset,
          uniqueBy(breaches, ({ name, kind }) => `${kind} ${name.toLowerCase()}`),
        );
      for (const doubt of judgements.flatMap((judgement) => judgement.doubts))
        doubts.push({ ...doubt, asset });
    }
    return { drafts: broken.size > 0 ? violationsOf(broken, context) : [], gaps: gapsOf(doubts, context) };
  },
};

function gapsOf(doubts: readonly PlacedDoubt[], { catalog, earlier }: DetectorContext): Gap[] {
  const findings = groupBy(earlier, ({ asset }) => catalog.byUrn.get(asset));
  // A lasting doubt about another column must not keep a fixed finding open.
  const hidesAFinding = ({ asset, name }: PlacedDoubt): boolean =>
    (findings.get(asset) ?? []).some(({ columns }) => name === null || columns.includes(name));
  return [...groupBy(doubts, ({ why }) => why)].map(([why, own]) => {
    const assets = unique(own.map(({ asset }) => asset));
    const reason = `${count(assets.length, 'table has', 'tables have')} ${DOUBTS[why]}`;
    return { reason, assets, skipped: own.some(hidesAFinding) };
  });
}
