import { concatAll, groupBy, memoize, unique, uniqueBy } from '@/engine/base/collections';
import { capitalize, listOf } from '@/engine/base/prose';
import type { Severity } from '@/engine/base/severity';
import { mention, mentionAll } from '@/engine/catalog/asset-summary';
import { memoizeById } from '@/engine/catalog/by-id';
import type { Catalog, Column, Vertex } from '@/engine/catalog/types';
import type { Detector, Draft } from '@/engine/findings/detector';
import { isSpecial, isWeak } from '@/engine/policy/categories';
import type { Classifier } from '@/engine/privacy/classify';
import {
  type Convergence,
  Convergences,
  type Fact,
  familiesOf,
  weightOf,
} from '@/engine/privacy/convergences';
import { splitAtLookups } from '@/engine/privacy/lookups';
import { createSpreader, type Spread } from '@/engine/privacy/spread';
import { describeFact, listFamilies } from '@/engine/privacy/wording';
import { convergenceGaps } from './gaps';

const MAX_ARRIVALS = 3;

export const privacyConvergence: Detector = {
  name: 'privacy-convergence',
  title: 'Re-identification risk',
  description: 'One table combines quasi-identifiers from different upstream sources.',
  reliesOn: ['schemaMetadata', 'editableSchemaMetadata', 'upstreamLineage'],

  run(context) {
    const { catalog, policy, exceptions, canJudge, carry } = context;
    const convergences = new Convergences(catalog, policy, exceptions);
    const spreadOf = createSpreader(catalog, convergences.classifier);
    const caveatOf = createCaveatFinder(catalog);
    const draftsIn = carry('drafts', 'downstream', (asset): Draft[] => {
      const convergence = convergences.in(asset);
      return convergence && isWorthSaying(convergence, convergences.classifier)
        ? [draftOf(convergence, spreadOf(convergence), convergences, caveatOf)]
        : [];
    });
    const drafts = [...convergences.classifier.peopleTables]
      .filter(canJudge)
      .flatMap((asset) => draftsIn(asset));
    return {
      drafts,
      gaps: convergenceGaps(context, convergences, new Set(drafts.map(({ asset }) => asset))),
    };
  },
};

/** Where people are named already, one more date or amount tells nobody anything, unless it is beside a secret. */
function isWorthSaying({ asset, facts, isWeak: meetsWeakly }: Convergence, classifier: Classifier): boolean {
  return (
    !meetsWeakly ||
    classifier.directIdentifiersOf(asset).length === 0 ||
    facts.some(({ category }) => isSpecial(category))
  );
}

function draftOf(
  convergence: Convergence,
  spread: Spread,
  convergences: Convergences,
  caveatOf: CaveatFinder,
): Draft {
  const { asset, facts } = convergence;
  const { classifier, origins } = convergences;
  const columns = facts.map(({ column }) => column);
  const names = classifier.directIdentifiersOf(asset);
  const person = classifier.personKeyOf(asset);
  const sensitive = facts.find(({ family }) => family === 'health')?.column;
  const originsOf = memoize((column: Column) => origins.inOrder(column));
  const rootsOf = ({ column }: Fact): string =>
    listOf(mentionAll(unique(originsOf(column).map((origin) => origin.asset))), 2);
  const arrivals = [...groupBy(facts, rootsOf)].map(
    ([roots, own]) => `${listOf(namesOf(own.map(({ column }) => column)), 2)} from ${roots}`,
  );
  const standing = standingOf(convergence, names, person);
  const paths = columns.flatMap((column) => origins.pathsTo(column, originsOf(column)));

  return {
    cause: [asset],
    severity: severityOf(convergence, names.length > 0),
    title: titleOf(convergence),
    summary: `${mention(asset)} brings together ${listArrivals(arrivals)}. ${standing}`,
    remedy:
      names.length > 0
        ? 'Limit who can read it. Before sharing it without the names, measure its re-identification risk (k-anonymity).'
        : 'Measure its re-identification risk (k-anonymity). If people can be singled out, generalise or drop these columns.',
    asset,
    columns: namesOf(columns),
    affected: concatAll<Vertex>([columns, spread.copies, spread.consumers]),
    proof: [...paths.flatMap((path) => splitAtLookups(path, classifier.lookupKeysOf)), ...spread.paths],
    evidence: facts.map((fact) => ({
      at: fact.column,
      text: `${capitalize(describeFact(fact))}. It starts in ${rootsOf(fact)}${caveatOf(paths, fact.column)}.`,
    })),
    measurable: { columns: knowableIn(convergence, convergences), person, sensitive },
  };
}

function titleOf({ asset, facts }: Convergence): string {
  const traits = facts.filter(({ family }) => !isWeak(family));
  const events = facts.filter(({ family }) => isWeak(family));
  const verb = events.length > 0 && familiesOf(traits).length === 1 ? 'meets' : 'meet';
  const others = events.length > 0 ? ` ${listFamilies(events)}` : '';
  return `${capitalize(listFamilies(traits))} ${verb}${others} in ${asset.name}`;
}

function severityOf({ facts, isWeak: meetsWeakly }: Convergence, holdsNames: boolean): Severity {
  if (meetsWeakly) return 'low';
  const isExact = familiesOf(facts.filter((fact) => weightOf(fact) === 2)).length > 1;
  if (holdsNames) return isExact ? 'medium' : 'low';
  return isExact ? 'high' : 'medium';
}

function standingOf({ isWeak: meetsWeakly }: Convergence, names: Column[], person: Column | null): string {
  const weakly = 'the sources meet only through amounts or dates';
  if (names.length > 0) {
    const holds = `It already holds names or other identifiers (${listOf(namesOf(names), 2)})`;
    return `${holds}, ${meetsWeakly ? `and ${weakly}` : 'and removing them would not make it anonymous'}.`;
  }
  const looks = person ? `It looks anonymous, with ${person.name} in place of a name` : 'It looks anonymous';
  return `${looks}, ${meetsWeakly ? `and ${weakly}` : 'yet together these may single a person out'}.`;
}

/**
 * Health is what an outsider wants to learn, and not what they know. They seldom know a date or an amount,
 * so one of each is counted only where the finding rests on them.
 */
function knowableIn({ asset, facts }: Convergence, convergences: Convergences): Column[] {
  const traits = convergences.factsOf(asset).filter(({ family }) => family !== 'health' && !isWeak(family));
  const events = uniqueBy(
    facts.filter(({ family }) => isWeak(family)),
    ({ family }) => family,
  );
  return [...traits, ...events].map(({ column }) => column);
}

type CaveatFinder = (paths: readonly Column[][], column: Column) => string;

function createCaveatFinder(catalog: Catalog): CaveatFinder {
  const unexplainedInto = memoizeById(catalog.columns, (to) =>
    catalog.edgesInto(to).filter(({ kind }) => kind === 'unknown'),
  );
  const isUnexplained = (to: Column, at: number, path: Column[]): boolean =>
    unexplainedInto(to).some(({ from }) => from === path[at - 1]);
  return (paths, column) =>
    paths.some((path) => path.at(-1) === column && path.some(isUnexplained))
      ? ', by lineage that gives no expression'
      : '';
}

/** An arrival may hold a list of its own, and then commas would not keep them apart. */
function listArrivals(arrivals: readonly string[]): string {
  const shown = arrivals.slice(0, MAX_ARRIVALS);
  if (arrivals.length > shown.length) return `${shown.join('; ')}; and more from other sources`;
  return shown.some((arrival) => arrival.includes(' and ')) ? shown.join('; ') : listOf(shown);
}

function namesOf(columns: readonly Column[]): string[] {
  return columns.map(({ name }) => name);
}
