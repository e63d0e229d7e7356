import { append, unique } from '@/engine/base/collections';
import { dialectOf, speaksSql } from '@/engine/sql/dialects';
import type { Expr, Syntax } from '@/engine/sql/syntax';
import type { FineGrainedLineage } from './aspects/schemas';
import type { AspectStore } from './aspects/store';
import { factsOf, parseFieldUrn } from './aspects/urn';
import { declaredLineageOf } from './declared-lineage';
import { walk } from './graph/walk';
import { derivationOf } from './lineage-table';
import { assetOf } from './place';
import type { CatalogParts, ParsedScript } from './sql-lineage';
import type { Script } from './sql-scripts';
import type { Edge } from './types';

const tableOf = (urn: string): string => parseFieldUrn(urn)?.parent ?? urn;

/**
 * The expressions that the catalog states on column lineage, each as a SELECT to be parsed. Only the ML detectors
 * compare them, so only those upstream of a feature or a model are worth the parser's time.
 */
export function findFormulas(store: AspectStore): Script[] {
  const statedOn = new Map<string, FineGrainedLineage[]>();
  const writersOf = new Map<string, string[]>();
  const ends: string[] = [];
  for (const [urn, aspects] of store.entities) {
    const { upstreamLineage, dataJobInputOutput: job } = aspects;
    if (aspects.mlFeatureProperties || aspects.mlModelProperties) ends.push(urn);
    if (job) for (const output of declaredLineageOf(aspects, store).outputs) append(writersOf, output, urn);
    for (const entry of (upstreamLineage ?? job)?.fineGrainedLineages ?? [])
      if (entry.transformOperation) append(statedOn, urn, entry);
  }
  if (statedOn.size === 0) return [];

  const upstream = walk(ends, (urn) => {
    const aspects = store.get(urn);
    const { inputs, columnLineage } = declaredLineageOf(aspects, store);
    const fields = columnLineage.flatMap(({ upstreams }) => upstreams ?? []);
    return [...inputs, ...fields, ...(writersOf.get(urn) ?? []), ...(aspects.siblings?.siblings ?? [])].map(
      tableOf,
    );
  });
  return [...upstream.keys()].flatMap((urn) =>
    (statedOn.get(urn) ?? []).flatMap((entry) => scriptsOf(entry, store)),
  );
}

function scriptsOf(entry: FineGrainedLineage, store: AspectStore): Script[] {
  const { kind, expression: formula } = derivationOf(entry, null);
  if (kind !== 'transform' || formula === null) return [];
  return unique(entry.downstreams?.map(tableOf) ?? []).map((holder) => {
    const platform = [holder, ...(store.get(holder).siblings?.siblings ?? [])]
      .map((urn) => factsOf(urn).platform)
      .find(speaksSql);
    return {
      ...{ holder, formula, platform, builds: [], touches: [], isFromArtifacts: false, obstacle: null },
      dialect: dialectOf(platform),
      text: `select ${formula}`,
    };
  });
}

/** Gives each edge the parsed form of its expression. One that does not parse is free text, and no blind spot. */
export function attachFormulas(
  scripts: readonly ParsedScript[],
  edges: Edge[],
  assetFor: CatalogParts['assetFor'],
): void {
  const formulas = new Map(
    scripts.flatMap(({ holder, formula, parsed }) =>
      formula === undefined ? [] : [[`${assetFor(holder)?.id} ${formula}`, expressionIn(parsed)] as const],
    ),
  );
  if (formulas.size === 0) return;
  for (const [at, edge] of edges.entries()) {
    const formula = edge.expression && formulas.get(`${assetOf(edge.to).id} ${edge.expression}`);
    // An earlier catalog may hold the same edge.
    if (formula) edges[at] = { ...edge, formula };
  }
}

function expressionIn(parsed: Syntax): Expr | undefined {
  const [statement, ...others] = 'error' in parsed ? [] : parsed.statements();
  if (statement?.query.kind !== 'select' || others.length > 0) return undefined;
  const { items, joins, where, groupBy } = statement.query;
  const isBare =
    items.length === 1 && joins.length + where.length === 0 && groupBy !== 'all' && groupBy.length === 0;
  return isBare ? items[0]?.expr : undefined;
}
