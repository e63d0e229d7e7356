import { unique, uniqueBy } from '@/engine/base/collections';
import { count, truncate } from '@/engine/base/prose';
import { lowered, type Severity, weightOf } from '@/engine/base/severity';
import { BRIDGE_CONFIDENCE, SOURCE_COLUMNS } from '@/engine/catalog/feature-bridge';
import { isAssumedCopy } from '@/engine/catalog/graph/is-copy';
import { isColumn } from '@/engine/catalog/place';
import type { Catalog, Column, Vertex } from '@/engine/catalog/types';
import type { Draft } from '@/engine/findings/detector';
import { printTerm } from '@/engine/sql/print';
import type { Flow } from './flows';
import { type Input, type Model, nameOfInput } from './models';

/** How something gets to a model: along `route` to `column`, then through `input`. */
export interface Arrival {
  model: Model;
  input: Input;
  column: Column;
  /** Lazy, since only a few of a wide model's routes are shown. */
  route(): Flow[];
}

const MAX_SHOWN = 12;
const MAX_QUOTE_LENGTH = 400;

export const FIRM_UP = `To confirm this finding or rule it out, declare which columns each feature uses, in its \`${SOURCE_COLUMNS}\` property or as schemaField URNs among its sources.`;

export function nameOfColumn({ asset, name }: Column): string {
  return `${asset.name}.${name}`;
}

export function isGuess({ input }: Pick<Arrival, 'input'>): boolean {
  return input.tier === 'dataset';
}

/** At most `medium` if it rests on a whole dataset, and then a step lower if nothing is deployed. */
export function severityOf(worst: Severity, facts: { isGuess: boolean; isDeployed: boolean }): Severity {
  const capped = facts.isGuess && weightOf(worst) > weightOf('medium') ? 'medium' : worst;
  return facts.isDeployed ? capped : lowered(capped);
}

/** The parts of a draft that show arrivals. Give the firmest first: those past a dozen are counted, not drawn. */
export function showArrivals(
  catalog: Catalog,
  arrivals: readonly Arrival[],
): Pick<Draft, 'affected' | 'proof' | 'evidence'> {
  const shown = arrivals.slice(0, MAX_SHOWN).map((arrival) => ({ ...arrival, flows: arrival.route() }));
  const [next] = arrivals.slice(MAX_SHOWN);
  const models = unique(arrivals.map(({ model }) => model));
  const evidence = shown.flatMap(({ flows, column, input }) => [
    ...flows.map((flow) => ({ at: flow.to as Vertex, text: describeFlow(catalog, flow) })),
    { at: input.asset, text: describeBridge(input, column, flows) },
  ]);
  return {
    affected: unique([
      ...arrivals.map(({ input }) => input.asset),
      ...models.flatMap(({ asset, deployments }) => [asset, ...deployments]),
    ]),
    proof: distinctPaths([
      ...shown.flatMap(({ flows, column, input, model }) =>
        pathsOf(flows, column, {
          tier: input.tier,
          onward: [...input.onward, ...model.deployments.slice(0, 1)],
        }),
      ),
      ...unique(shown.map(({ model }) => model)).flatMap(({ asset, deployments }) =>
        deployments.slice(1).map((deployment) => [asset, deployment]),
      ),
    ]),
    evidence: [
      ...distinctEvidence(evidence),
      ...(next
        ? [
            {
              at: next.model.asset,
              text: `${count(arrivals.length - MAX_SHOWN, 'more path is', 'more paths are')} not drawn.`,
            },
          ]
        : []),
    ],
  };
}

/** A path breaks where an edge ends at a whole table, and where only the table leads on. */
export function pathsOf(
  flows: readonly Flow[],
  column: Column,
  input?: Pick<Input, 'tier' | 'onward'>,
): Vertex[][] {
  let path: Vertex[] = [flows[0]?.from ?? column];
  const paths = [path];
  const restartAt = (start: Vertex): void => {
    path = [start];
    paths.push(path);
  };
  for (const { to, edge, condition } of flows) {
    path.push(edge.to);
    if (condition) restartAt(to);
  }
  if (input?.tier === 'dataset') restartAt(column.asset);
  path.push(...(input?.onward ?? []));
  return paths;
}

export function describeFlow(catalog: Catalog, { from, edge, condition }: Flow): string {
  const source = nameOfColumn(from);
  if (condition) return `${source} picks its rows: ${quote(printTerm(condition))}`;
  if (edge.kind === 'copy') return `A copy of ${source}.`;
  if (edge.expression) return `Computed as ${quote(edge.expression)}`;
  return isAssumedCopy(catalog, edge)
    ? `Taken to be a copy of ${source}, its only source, though no expression is known.`
    : `Made from ${source}. No expression is known.`;
}

/** A path is as confident as its weakest hop. */
export function describeBridge(
  input: Pick<Input, 'asset' | 'tier'>,
  column: Column,
  flows: readonly Flow[],
): string {
  const weakest = flows.reduce<number>(
    (least, { edge }) => Math.min(least, edge.confidence),
    BRIDGE_CONFIDENCE[input.tier],
  );
  const name = nameOfColumn(column);
  const link = {
    declared: `It declares ${name} as its source.`,
    name: `It is matched to ${name} by name.`,
    dataset:
      input.asset.kind === 'feature'
        ? `It reads ${column.asset.name}, and nothing says whether it uses ${column.name}.`
        : `The model is trained on this table, and nothing says whether it uses ${column.name}.`,
  }[input.tier];
  return `${link} Confidence of the path: ${Math.round(100 * weakest)}%.`;
}

export function inputNames(arrivals: readonly Pick<Arrival, 'input'>[]): string[] {
  return unique(arrivals.map(({ input }) => nameOfInput(input.asset)));
}

export function quote(expression: string): string {
  return `\`${truncate(expression.replaceAll('`', '"'), MAX_QUOTE_LENGTH)}\``;
}

export function distinctPaths(paths: readonly Vertex[][]): Vertex[][] {
  return uniqueBy(paths, (path) => path.map(keyOf).join());
}

export function distinctEvidence(evidence: Draft['evidence']): Draft['evidence'] {
  return uniqueBy(evidence, ({ at, text }) => `${keyOf(at)} ${text}`);
}

function keyOf(vertex: Vertex): string {
  return `${isColumn(vertex) ? 'c' : 'a'}${vertex.id}`;
}
