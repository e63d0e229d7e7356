import { unique } from '@/engine/base/collections';
import { count, listOf } from '@/engine/base/prose';
import { SEVERITIES, type Severity } from '@/engine/base/severity';
import { mention, mentionAll } from '@/engine/catalog/asset-summary';
import { CONTRACT_NAMES } from '@/engine/catalog/contracts/contract';
import { assetOf } from '@/engine/catalog/place';
import type { Asset, Catalog } from '@/engine/catalog/types';
import type { Breach } from '@/engine/contracts/judge';
import { type Impact, impactOf } from '@/engine/detectors/schema-drift/impact';
import { memoryOf, rememberedColumns } from '@/engine/detectors/schema-drift/memory';
import { proofOf } from '@/engine/detectors/schema-drift/proof';
import { createReaderFinder } from '@/engine/detectors/schema-drift/readers';
import { driftRepair } from '@/engine/detectors/schema-drift/repair';
import type { DriftFamily } from '@/engine/detectors/schema-drift/root-causes';
import type { DetectorContext, Draft } from '@/engine/findings/detector';
import type { ExplainedChange } from '@/engine/findings/explained';
import { createFamilyFinder } from './reach';

const WARNING = { name: 'Contract violated', definition: 'The table does not keep its data contract.' };
const MAX_REPAIRS = 10;
/** What other detectors would report a breach as, and so leave alone. */
const EXPLAINS: Partial<Record<Breach['kind'], ExplainedChange['change']>> = {
  missing: 'schema',
  type: 'schema',
  unit: 'unit',
  term: 'term',
  expression: 'expression',
};

/** A breach, and what it reaches. A column that is too many has no readers yet. */
interface Harm {
  breach: Breach;
  reach: { family: DriftFamily; impact: Impact } | null;
}

/** One finding for each table, since a rename or a rewrite breaks several promises at once. */
export function violationsOf(broken: Map<Asset, Breach[]>, context: DetectorContext): Draft[] {
  const { catalog, baseline } = context;
  const finder = createReaderFinder(catalog);
  const familyOf = createFamilyFinder(catalog, baseline, rememberedColumns(context));
  const harmOf = (breach: Breach): Harm => {
    const family = breach.kind === 'extra' ? null : familyOf(breach);
    return { breach, reach: family && { family, impact: impactOf(family, finder, catalog) } };
  };
  return [...broken].map(([asset, breaches]) => draftOf(asset, breaches.map(harmOf), catalog));
}

function draftOf(asset: Asset, harms: Harm[], catalog: Catalog): Draft {
  const breaches = harms.map(({ breach }) => breach);
  const impacts = harms.flatMap(({ reach }) => reach?.impact ?? []);
  const readers = unique(impacts.flatMap((impact) => impact.readers.map(({ place }) => place)));
  const consumers = unique(impacts.flatMap((impact) => impact.consumers));
  const unconfirmed = unique(impacts.flatMap((impact) => impact.unconfirmed));
  const columns = unique(breaches.map(({ name }) => name));
  const contracts = listOf(unique(breaches.map(({ contract }) => CONTRACT_NAMES[contract.origin])));
  const tables = mentionAll(unique(readers.map(assetOf)));
  const it = columns.length === 1 ? 'it' : 'them';
  const structural = harms.flatMap(({ breach: { kind }, reach }) =>
    (kind === 'missing' || kind === 'type') && reach ? [reach] : [],
  );

  return {
    cause: [asset],
    severity: SEVERITIES.find((level) => harms.some((harm) => severityOf(harm) === level)) ?? 'low',
    title: `${asset.name} breaks its contract: ${listOf(columns, 2)}`,
    summary: [
      `${mention(asset)} breaks its ${contracts}: ${listOf(harms.map(describeHarm))}.`,
      tables.length > 0 && `${listOf(tables)} ${tables.length === 1 ? 'reads' : 'read'} ${it}.`,
      consumers.length > 0 &&
        `It reaches ${count(consumers.length, 'report or model', 'reports or models')}.`,
      unconfirmed.length > 0 &&
        `${count(unconfirmed.length, 'asset')} may read ${it}, having lineage that names no columns.`,
    ]
      .filter(Boolean)
      .join(' '),
    remedy: breaches.every(({ contract }) => contract.origin === 'lineament')
      ? 'Restore what the contract promises. If the change is intended, update the downstream assets, then open the column under Changes and approve a new contract for it. For a dropped column, undo the old contract under Approvals.'
      : 'Restore what the contract promises. If the change is intended, update the downstream assets, then change the contract where it is kept.',
    asset,
    columns,
    extent: unique(breaches.map(({ name, kind }) => `${name.toLowerCase()} ${kind}`)),
    affected: unique(impacts.flatMap((impact) => impact.affected)),
    proof: harms.flatMap(({ breach, reach }) =>
      reach ? proofOf(reach.family, reach.impact, catalog) : [['column' in breach ? breach.column : asset]],
    ),
    evidence: [
      ...harms.map((harm) => ({
        at: 'column' in harm.breach ? harm.breach.column : asset,
        text: `Against its ${CONTRACT_NAMES[harm.breach.contract.origin]}, ${describeHarm(harm)}.`,
      })),
      ...readers.map((at) => ({ at, text: 'It relies on what the contract promises.' })),
      ...unconfirmed.map((at) => ({
        at,
        text: 'It reads an affected table, and no lineage says which columns.',
      })),
    ],
    explains: breaches.flatMap(({ name: column, kind }) => {
      const change = EXPLAINS[kind];
      return change ? [{ asset, column, change }] : [];
    }),
    memory: structural.flatMap(({ family, impact }) => memoryOf(family, impact, catalog)),
    fix: () => ({
      warning: WARNING,
      files: structural
        .slice(0, MAX_REPAIRS)
        .map(({ family: [root], impact }) =>
          driftRepair(root, { ...impact, readers: impact.readers.map(({ place }) => place) }),
        ),
    }),
  };
}

function describeHarm({ breach: { name, fault }, reach }: Harm): string {
  const root = reach?.family[0];
  return `${name} ${fault}${root?.kind === 'renamed' ? `, and seems to be called ${root.column.name} now` : ''}`;
}

/** A broken promise matters even where the catalog shows no reader. */
function severityOf({ breach: { kind }, reach }: Harm): Severity {
  if (kind === 'wording') return 'low';
  if (!reach?.impact.readers.length) return 'medium';
  return kind === 'missing' && reach.impact.consumers.length > 0 ? 'critical' : 'high';
}
