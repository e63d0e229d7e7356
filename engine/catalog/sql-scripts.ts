import { append, isPresent } from '@/engine/base/collections';
import { type Dialect, dialectOf, speaksSql } from '@/engine/sql/dialects';
import { crossJoin, literal, type Statement, type Syntax, select, star } from '@/engine/sql/syntax';
import type { AspectStore } from './aspects/store';
import { entityTypeOf, factsOf } from './aspects/urn';
import { findSiteScripts } from './dbt/site-scripts';
import { declaredLineageOf } from './declared-lineage';
import { findFormulas } from './formulas';

/** SQL that the catalog holds, or a note of code that is not SQL. */
export interface Script {
  /** The view, job or query entity that holds it. */
  holder: string;
  /** The datasets that it is known to build. A bare SELECT fills the only one. */
  builds: string[];
  /** Datasets that it is known to touch, which settle a partial table name. */
  touches: string[];
  platform: string | undefined;
  dialect: Dialect;
  text: string;
  isFromArtifacts: boolean;
  /** Why it cannot be read, where that is known without parsing. */
  obstacle: string | null;
  /** Set where the text only wraps an expression that the catalog states on a column's lineage. */
  formula?: string;
  /** Columns that dbt adds to those that the SQL selects, as it does to a snapshot. */
  addedColumns?: readonly string[];
  /** It stands for a test, a hook or another site of a dbt project. */
  isSite?: boolean;
}

export const NOT_COMPILED =
  'Its SQL is not compiled. Run `dbt compile`, or `dbt docs generate`, and read the artifacts again.';

const WRITES = /\b(insert|merge|update|create)\b/i;

export function findScripts(store: AspectStore): Script[] {
  const scripts: Script[] = [];
  const builtByQuery = new Map<string, string[]>();
  const live = [...store.entities].filter(([, { status }]) => !status?.removed);
  const add = (
    holder: string,
    text: string,
    builds: string[],
    touches: string[],
    hints: unknown[],
    obstacle: string | null = null,
  ): void => {
    const platformOf = (urn: string): string => factsOf(urn).platform;
    const platform =
      hints.map(String).find(speaksSql) ?? [...builds, ...touches].map(platformOf).find(speaksSql);
    const { datasetProperties, dbtNode } = store.get(holder);
    scripts.push({
      isFromArtifacts: datasetProperties?.customProperties?.read_from !== undefined,
      addedColumns: dbtNode?.addedColumns,
      holder,
      builds,
      touches,
      platform,
      dialect: dialectOf(platform),
      text,
      obstacle,
    });
  };

  for (const [urn, aspects] of live) {
    const { viewProperties: view, dataTransformLogic: logic, upstreamLineage: lineage } = aspects;
    for (const entries of [lineage?.upstreams, lineage?.fineGrainedLineages]) {
      for (const { query } of entries ?? [])
        if (query && builtByQuery.get(query)?.at(-1) !== urn) append(builtByQuery, query, urn);
    }
    if (!view && !logic) continue;
    const { inputs, outputs } = declaredLineageOf(aspects, store);
    const [reads = [], writes = []] = [inputs, outputs].map((urns) =>
      urns.filter((other) => entityTypeOf(other) === 'dataset'),
    );
    const siblings = aspects.siblings?.siblings ?? [];
    const adapter = aspects.datasetProperties?.customProperties?.manifest_adapter;

    const text = view?.formattedViewLogic || view?.viewLogic;
    const language = view?.viewLanguage?.toLowerCase() ?? 'sql';
    // LookML, DAX and the like are left to the connectors, which state their lineage.
    if (language === 'python')
      add(urn, '', [urn], reads, [], 'It is written in Python, which no SQL parser can read.');
    else if (text && language === 'sql') {
      const isTemplate = factsOf(urn).platform === 'dbt' && !view?.formattedViewLogic && /{{|{%/.test(text);
      add(urn, text, [urn], [...siblings, ...reads], [adapter], isTemplate ? NOT_COMPILED : null);
    }

    const statements = logic?.transforms?.map(({ queryStatement }) => queryStatement).filter(isPresent) ?? [];
    const sql = statements
      .filter((statement) => (statement.language ?? 'SQL') === 'SQL')
      .map(({ value }) => value.trim().replace(/;$/, ''));
    if (sql.length < statements.length)
      add(urn, '', writes, reads, [], 'Its code is not SQL, so no SQL parser can read it.');
    if (sql.length > 0) add(urn, sql.join('\n;\n'), writes, reads, [factsOf(urn).platform]);
  }

  for (const [urn, { queryProperties: query, querySubjects, dataPlatformInstance }] of live) {
    const builds = builtByQuery.get(urn) ?? [];
    if (!query || (query.statement.language ?? 'SQL') !== 'SQL') continue;
    // A view's query repeats its logic, and a query that only reads leaves no lineage.
    const isRedundant = builds.length > 0 && builds.every((built) => store.get(built).viewProperties);
    if (isRedundant || (builds.length === 0 && !WRITES.test(query.statement.value))) continue;
    const subjects =
      querySubjects?.subjects
        ?.map(({ entity }) => entity)
        .filter((entity) => entityTypeOf(entity) === 'dataset') ?? [];
    add(urn, query.statement.value, builds, subjects, [dataPlatformInstance?.platform?.split(':').at(-1)]);
  }
  return scripts
    .concat(findFormulas(store), findSiteScripts(store))
    .sort((a, b) => (a.holder < b.holder ? -1 : 1));
}

/** Returns a function that loads a script's statements, with the columns that dbt adds to them. */
export function treeLoaderOf(
  { addedColumns }: Script,
  { statements }: Exclude<Syntax, { error: string }>,
): () => readonly Statement[] {
  if (!addedColumns) return statements;
  const items = [
    { expr: star() },
    ...addedColumns.map((text) => ({ expr: literal('null'), alias: { text } })),
  ];
  return () =>
    statements().map((statement) => ({
      ...statement,
      query: select({ items, joins: [crossJoin({ kind: 'derived', query: statement.query })] }),
    }));
}
