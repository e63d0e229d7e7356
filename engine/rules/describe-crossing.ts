import { unique, uniqueBy } from '@/engine/base/collections';
import { count, listOf, truncate } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import { findLink } from '@/engine/catalog/graph/find-link';
import { assetOf, hopsOf, isColumn } from '@/engine/catalog/place';
import type { Catalog, Vertex } from '@/engine/catalog/types';
import type { Draft } from '@/engine/findings/detector';
import { CATEGORIES, harmRankOf } from '@/engine/policy/categories';
import type { Policy } from '@/engine/policy/policy';
import type { Crossing } from './crossings';
import { flowOf } from './flow';
import type { Holding } from './holdings';
import { chainOf, type Step, startOf } from './step';

const MAX_ONWARD_PATHS = 20;
const MAX_CONDITION_LENGTH = 120;

export interface CrossingStory
  extends Pick<Draft, 'asset' | 'columns' | 'extent' | 'affected' | 'reachStarts' | 'proof' | 'evidence'> {
  /** The gravest entry, which the sentences are about. */
  lead: Step;
  /** What the asset has, where that comes from, and how far it goes on. */
  text: string;
  /** What to change so that the data no longer arrives. */
  lastStep: string;
}

/** The clause by which a step picks rows, if it does. */
type ConditionReader = (step: Step) => string | undefined;

/** Puts a crossing into words, and proves it. */
export function describeCrossing(catalog: Catalog, policy: Policy, crossing: Crossing): CrossingStory {
  const { asset } = crossing;
  const entries = uniqueBy(crossing.entries.toSorted(gravestFirst), ({ at, manner, previous }) =>
    manner === 'value' ? at : previous?.at,
  );
  const onward = uniqueBy(crossing.onward, ({ at }) => at);
  const later = unique(onward.map(({ at }) => assetOf(at)));
  const lead = entries[0] as Step;
  const columns = entries.flatMap(({ at }) => (isColumn(at) ? at.name : []));
  const flow = flowOf(catalog, policy);
  const conditionOf: ConditionReader = ({ manner, edge, at }) => {
    const found = manner === 'picked' && edge && flow.conditionsOf(assetOf(at)).get(edge.from);
    return found ? truncate(found.text(), MAX_CONDITION_LENGTH) : undefined;
  };
  const held = entries.filter(({ manner }) => manner !== 'picked');
  const picked = entries.find(({ manner }) => manner === 'picked');
  const isTold = picked && !held.some(({ holding }) => holding.category === picked.holding.category);
  const sentences = [
    held.length > 0 && describeHeld(held, columns),
    isTold && describePicked(picked, conditionOf),
    later.length > 0 && `From there it goes on to ${count(later.length, 'more such asset')}.`,
  ];
  const affected = unique([...entries, ...onward].map(({ at }) => at));

  return {
    asset,
    columns,
    lead,
    extent: unique([
      ...entries.map(({ at, holding }) => (isColumn(at) ? at.name : nounOf(holding))),
      ...later.map(({ kind, name, qualifiedName }) => (kind === 'dataset' ? qualifiedName : name)),
    ]),
    affected,
    // The data's other uses, above the crossing, are allowed.
    reachStarts: affected,
    proof: proofOf(catalog, [
      ...entries,
      ...uniqueBy(onward, ({ at }) => assetOf(at)).slice(0, MAX_ONWARD_PATHS),
    ]),
    evidence: uniqueBy(entries.flatMap(chainOf), ({ at }) => at).flatMap((step) => {
      const text = describeStep(step, conditionOf(step));
      return text ? { at: step.at, text } : [];
    }),
    text: sentences.filter(Boolean).join(' '),
    lastStep: describeLastStep(lead, columns, conditionOf(lead)),
  };
}

function gravestFirst(a: Step, b: Step): number {
  return (
    Number(b.manner === 'value') - Number(a.manner === 'value') ||
    harmRankOf(b.holding.category) - harmRankOf(a.holding.category) ||
    Number(b.form === 'plain') - Number(a.form === 'plain')
  );
}

function nounOf({ category, label }: Holding): string {
  return label ? `data labelled ${label.name}` : CATEGORIES[category].noun;
}

function nameOf(at: Vertex): string {
  return isColumn(at) ? `${mention(at.asset)}.${at.name}` : mention(at);
}

function describeHeld(entries: readonly Step[], columns: readonly string[]): string {
  const specific = entries.filter(({ holding }) => holding.label || holding.category !== 'user');
  const nouns = unique(
    (specific.length > 0 ? specific : entries).map(
      ({ holding, form }) => nounOf(holding) + (form === 'plain' ? '' : ` (${form})`),
    ),
  );
  const starts = unique(entries.filter(({ previous }) => previous).map((entry) => startOf(entry).at));
  const sources = starts.length > 1 ? unique(starts.map((at) => mention(assetOf(at)))) : starts.map(nameOf);
  const what =
    columns.length > 0 ? `holds ${listOf(nouns)} in ${listOf(columns)}` : `takes in ${listOf(nouns)}`;
  return `It ${what}${sources.length > 0 ? `, from ${listOf(sources, 2)}` : ''}.`;
}

function describePicked(entry: Step, conditionOf: ConditionReader): string {
  const picking = chainOf(entry).find(conditionOf) ?? entry;
  const how =
    picking === entry ? 'they are picked' : `they come from ${nameOf(picking.at)}, which picks them`;
  const form = entry.form === 'aggregated' ? ', in aggregate' : '';
  return `Its rows tell of ${nounOf(entry.holding)}${form}, since ${how} by ${conditionOf(picking)}.`;
}

/** Only what the path itself does not show. */
function describeStep(
  { at, holding, manner, previous, edge, form }: Step,
  condition?: string,
): string | null {
  if (!previous) return `It holds ${nounOf(holding)}, by ${holding.evidence()}.`;
  if (condition) return `Its rows are picked by ${condition}, so being in it tells of ${nounOf(holding)}.`;
  if (manner === 'value' && !edge)
    return `No column lineage says so, but its table reads ${nameOf(previous.at)}, and it has the same class.`;
  if (edge?.kind === 'unknown' && isColumn(at))
    return `It is taken for a copy of ${nameOf(previous.at)}, since lineage gives no expression.`;
  return form === previous.form ? null : `From here on it is ${form}.`;
}

function describeLastStep({ at, previous }: Step, columns: readonly string[], condition?: string): string {
  const name = mention(assetOf(at));
  if (condition) return `Stop picking the rows of ${name} by ${condition}`;
  if (columns.length > 0) return `Drop ${listOf(columns)} from ${name}`;
  return previous ? `Stop ${name} from reading ${nameOf(previous.at)}` : `Take the data out of ${name}`;
}

/** A path is cut where lineage joins only the tables, and goes on from there as another. */
function proofOf(catalog: Catalog, ends: readonly Step[]): Vertex[][] {
  const chains = ends.map(chainOf);
  const passed = new Set(chains.flatMap((chain) => chain.slice(0, -1)));
  const paths = chains
    .filter((chain) => !passed.has(chain.at(-1) as Step))
    .flatMap((chain) =>
      pathsAlong(
        catalog,
        chain.map(({ at }) => at),
      ),
    );
  return uniqueBy(paths, (path) => path.map((at) => `${isColumn(at)}${at.id}`).join());
}

function pathsAlong(catalog: Catalog, places: readonly Vertex[]): Vertex[][] {
  const paths = [places.slice(0, 1)];
  for (const [from, to] of hopsOf(places)) {
    const [source, target] = [assetOf(from), assetOf(to)];
    const path = paths.at(-1) ?? [];
    if (findLink(catalog, from, to)) {
      path.push(to);
      continue;
    }
    const job = catalog.sourcesOf(target).find((one) => one.kind === 'job' && findLink(catalog, source, one));
    const tables = job && !findLink(catalog, source, target) ? [job, target] : [target];
    if (findLink(catalog, from, tables[0] as Vertex)) path.push(...tables);
    else paths.push([source, ...tables]);
    if (isColumn(to)) paths.push([to]);
  }
  return paths;
}
