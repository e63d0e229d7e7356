import { compareText, groupBy, unique, uniqueBy } from '@/engine/base/collections';
import { capitalize, count, listOf } from '@/engine/base/prose';
import { squash } from '@/engine/base/words';
import { mention } from '@/engine/catalog/asset-summary';
import { findLink } from '@/engine/catalog/graph/find-link';
import { assetOf } from '@/engine/catalog/place';
import type { Column, Vertex } from '@/engine/catalog/types';
import type { Detector, DetectorContext, Draft } from '@/engine/findings/detector';
import { isWeak } from '@/engine/policy/categories';
import { Convergences } from '@/engine/privacy/convergences';
import { addedBy, createPairer, isExact, type Side, type SidePair } from '@/engine/privacy/join-pairs';
import { type KeyLink, SharedKeys } from '@/engine/privacy/shared-keys';
import { describeFact, listFamilies } from '@/engine/privacy/wording';
import { unlinkedKeysGap } from './gaps';
import { joinRepair } from './repair';

export const joinRisk: Detector = {
  name: 'join-risk',
  title: 'Re-identification risk by a join',
  description: "Two tables share a person's key, and joining them would combine their quasi-identifiers.",
  reliesOn: ['schemaMetadata', 'editableSchemaMetadata', 'upstreamLineage'],

  judgesPairs: true,

  run(context) {
    const { catalog, policy, exceptions } = context;
    const convergences = new Convergences(catalog, policy, exceptions);
    const keys = new SharedKeys(catalog, convergences.classifier);
    const pair = createPairer(catalog, exceptions);
    const sides = sidesOf(context, convergences, keys);
    const circles = [...groupBy(sides, ({ root }) => keys.circleOf(root))]
      .map(([roots, own]) => ({ roots, pairs: pair(own) }))
      .filter(({ pairs }) => pairs.length > 0);
    // Tables that unite two systems are in the circle of each, and one finding is enough.
    const distinct = uniqueBy(circles, ({ pairs }) =>
      pairs
        .map(([{ asset }]) => asset.id)
        .sort()
        .join(),
    );
    const drafts = distinct.flatMap(({ roots, pairs }) => draftOf(roots, pairs, keys, context));
    const reported = new Set(circles.flatMap(({ pairs }) => pairs.map(([{ asset }]) => asset)));
    const alone = sides.filter(({ asset }) => !reported.has(asset));
    return { drafts: [...drafts, ...forcedPairs(context)], gaps: [unlinkedKeysGap(alone, sides, keys)] };
  },
};

function sidesOf(
  { canJudge, exceptions, carry }: DetectorContext,
  convergences: Convergences,
  keys: SharedKeys,
): Side[] {
  const { classifier } = convergences;
  const factsOf = carry('facts', 'upstream', (asset) =>
    classifier.directIdentifiersOf(asset).length > 0
      ? []
      : convergences.factsOf(asset).filter(({ family }) => !isWeak(family)),
  );
  const hasConverged = carry('converged', 'upstream', (asset) => convergences.hasConverged(asset));
  return [...classifier.peopleTables].filter(canJudge).flatMap((asset) => {
    const facts = factsOf(asset);
    const key = facts.length > 0 && keys.keyOf(asset);
    if (!key || exceptions.suppresses(key) || hasConverged(asset)) return [];
    const roots = keys.origins.of(key).filter((root) => !exceptions.suppresses(root));
    return uniqueBy(roots, (root) => keys.circleOf(root)).map((root) => ({
      asset,
      key,
      root,
      salt: keys.saltOf(key, root),
      facts,
    }));
  });
}

function draftOf(
  roots: readonly Column[],
  pairs: SidePair[],
  keys: SharedKeys,
  context: DetectorContext,
): Draft[] {
  const [worst] = pairs;
  const [home] = roots.toSorted(byStanding);
  if (!worst || !home) return [];
  const [a, b] = worst;
  const sides = uniqueBy([a, b, ...pairs.map(([side]) => side)], ({ asset }) => asset);
  const added = [addedBy(a, b), addedBy(b, a)] as const;
  // A claim has dozens of diagnosis codes, and a few make the point.
  const shown = [...groupBy(added.flat(), ({ family }) => family).values()].flatMap((own) => own.slice(0, 2));
  const has = (side: Side, at: 0 | 1): string =>
    `${mention(side.asset)} has ${listOf(
      added[at].map(({ column }) => column.name),
      2,
    )}`;
  const key = squash(a.key.name) === squash(b.key.name) ? a.key.name : `${a.key.name} = ${b.key.name}`;
  const others =
    sides.length > 2
      ? ` ${count(sides.length - 2, 'more table shares', 'more tables share')} that key and the risk.`
      : '';
  const links = keys.linksBetween(a.root, b.root);
  const facts = sides.flatMap((side) => side.facts.map(({ column }) => column));
  const sideKeys = sides.map((side) => side.key);

  return [
    {
      cause: [home.asset, home.name.toLowerCase()],
      severity: isExact(worst) ? 'medium' : 'low',
      title: `${a.asset.name} and ${b.asset.name} can be joined on ${key}`,
      summary: `${has(a, 0)}, and ${has(b, 1)}. Each looks fine, but a join on ${key} brings ${listFamilies(added.flat())} together.${others}`,
      remedy:
        'Make sure that nobody has access to both tables, or give the person a different pseudonym in each.',
      asset: a.asset,
      columns: [a.key, ...shown.map(({ column }) => column)]
        .filter(({ asset }) => asset === a.asset)
        .map(({ name }) => name),
      extent: unique(sides.flatMap((side) => side.facts.map(({ family }) => family))).sort(),
      affected: [...sideKeys, ...facts],
      proof: [
        ...worst.flatMap((side) => keys.origins.pathsTo(side.key, [side.root])),
        ...links.flatMap((link) => pathsOf(link, keys, context)),
        ...shown.map(({ column }) => [column]),
      ],
      evidence: [
        ...(links.length > 0
          ? links.map(explain)
          : [{ at: a.root, text: "The key of both tables comes from this column, which is a person's." }]),
        ...shown.map((fact) => ({ at: fact.column, text: `${capitalize(describeFact(fact))}.` })),
      ],
      fix: () => ({ files: [joinRepair(home, sideKeys, facts)] }),
    },
  ];
}

/** The key is known by the table that lists its people, so that the id stays when other tables come and go. */
function byStanding(a: Column, b: Column): number {
  const isHome = ({ name, asset }: Column): number =>
    Number(squash(asset.name).startsWith(squash(name).replace(/(id|key)$/, '')));
  return isHome(b) - isHome(a) || compareText(a.asset.urn, b.asset.urn) || compareText(a.name, b.name);
}

function pathsOf(link: KeyLink, keys: SharedKeys, { catalog }: DetectorContext): Vertex[][] {
  return link.columns.flatMap((column) => {
    const joined = link.kind === 'join' && findLink(catalog, column, link.asset) ? [link.asset] : [];
    return keys.origins.pathsTo(column).map((path) => [...path, ...joined]);
  });
}

function explain(link: KeyLink): Draft['evidence'][number] {
  const [from, to] = link.columns;
  const named = ({ asset, name }: Column): string => `${asset.name}.${name}`;
  if (link.kind === 'join')
    return { at: link.asset, text: `Its SQL joins on ${named(from)} = ${named(to)}.` };
  const text =
    link.kind === 'foreign-key'
      ? `It is declared as a foreign key to ${named(to)}.`
      : `It is declared as a primary key, and so is ${named(to)} in the same schema.`;
  return { at: from, text };
}

function forcedPairs({ exceptions, canJudge }: DetectorContext): Draft[] {
  const pairs = exceptions.forced.flatMap(({ at, other, exception: { reason } }) => {
    const assets = other ? [assetOf(at), other] : [];
    const [a, b] = assets.filter(canJudge).sort((x, y) => compareText(x.urn, y.urn));
    return a && b ? { a, b, reason } : [];
  });
  return uniqueBy(pairs, ({ a, b }) => `${a.id} ${b.id}`).map(({ a, b, reason }) => ({
    cause: [a, b, 'forced'],
    severity: 'medium',
    title: `${a.name} and ${b.name} can be joined`,
    summary: `The policy says that ${mention(a)} and ${mention(b)} must be kept apart: “${reason}”`,
    remedy: 'Fix the problem, then remove the exception from the policy.',
    asset: a,
    columns: [],
    affected: [a, b],
    proof: [[a], [b]],
    evidence: [{ at: a, text: `An exception in the policy says: “${reason}”` }],
  }));
}
