import { parse } from '@polyglot-sql/sdk';
import { applyRecord } from '@/engine/catalog/aspects/records';
import { AspectStore } from '@/engine/catalog/aspects/store';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { assetOf } from '@/engine/catalog/place';
import type { SqlFacts } from '@/engine/catalog/sql-facts';
import { findScripts } from '@/engine/catalog/sql-scripts';
import type { Asset, Catalog, Column } from '@/engine/catalog/types';
import { traceImpact } from '@/engine/change/impact/trace-impact';
import { parseSql } from '@/engine/sql/parse/parse-sql';
import { syntaxOf } from '@/engine/sql/syntax';
import type { Engine, Result } from './engines';
import { type Platform, TABLES, VARIANTS, type Variant } from './tables';

/** What the engine did once a table had changed, and what Lineament had said of that change. */
export interface Trial {
  question: 'drop' | 'drop, no schema' | 'alter' | 'add';
  variant: Variant;
  truth: 'fails' | 'differs' | 'same';
  answer: 'fails' | 'differs' | 'cannot tell' | 'same';
}

const VIEW = 'report';
const COMPARES_ROWS = /^(distinct|union|except|intersect)$/;

/** Tries every change to the tables that a view reads. Null if the engine refuses it as it is. */
export async function judgeView(sql: string, platform: Platform, engine: Engine): Promise<Trial[] | null> {
  const before = await engine.run(sql);
  if (!before) return null;
  const catalog = catalogOf(sql, platform);
  const read = Object.keys(TABLES).filter((table) => sql.includes(table));
  const unlisted = new Map(read.map((table) => [table, catalogOf(sql, platform, table)]));
  const trials: Trial[] = [];

  for (const variant of VARIANTS.filter(({ table }) => read.includes(table))) {
    const { kind, table, column } = variant;
    if (kind === 'add') {
      // A name that is nowhere in the text can matter only to a star, so one such name is enough.
      const isFirst = variant === VARIANTS.find((other) => other.kind === kind && other.table === table);
      if (!isFirst && !sql.toLowerCase().includes(column)) continue;
    }
    const after = await engine.run(sql, variant);
    const changed = changedOutputs(before, after);
    const truth = after ? (changed.length > 0 ? 'differs' : 'same') : 'fails';
    if (kind === 'alter')
      trials.push({ question: kind, variant, truth, answer: answerToAlter(catalog, variant, changed) });
    else trials.push({ question: kind, variant, truth, answer: answerOf(catalog, variant) });
    const blind = kind === 'drop' && unlisted.get(table);
    if (blind) trials.push({ question: 'drop, no schema', variant, truth, answer: answerOf(blind, variant) });
  }
  return trials;
}

/** The outputs that are still there and hold other values. */
function changedOutputs(before: NonNullable<Result>, after: Result): string[] {
  return before
    .filter(({ name, values }) => after?.find((output) => output.name === name)?.values !== values)
    .map(({ name }) => name)
    .filter((name) => after?.some((output) => output.name === name));
}

function answerOf(catalog: Catalog, { table: name, column: columnName }: Variant): Trial['answer'] {
  const table = assetNamed(catalog, name);
  const column = columnOf(table, columnName);
  const { hits } = traceImpact(
    catalog,
    column ? { kind: 'dropped', columns: [column] } : { kind: 'added', table, name: columnName },
  );
  const effects = hits.filter(({ at }) => assetOf(at).name === VIEW).map(({ effect }) => effect);
  if (effects.includes('hard-break')) return 'fails';
  return effects.includes('silent-break') ? 'differs' : effects.length > 0 ? 'cannot tell' : 'same';
}

/** Other values in a column reach an output along an edge into it, or by deciding the rows. */
function answerToAlter(catalog: Catalog, { table, column }: Variant, changed: string[]): Trial['answer'] {
  const source = columnOf(assetNamed(catalog, table), column);
  const edges = source
    ? catalog.edgesOutOf(source).filter(({ expression }) => !expression?.startsWith('NAMED BUT UNUSED'))
    : [];
  const isReached = (name: string): boolean =>
    edges.some(({ kind, to }) => kind === 'indirect' || to.name.toLowerCase() === name.toLowerCase());
  // Where equal rows become one, any output decides how many values the others have.
  const comparesRows = factsOf(catalog).some(({ rowSteps }) =>
    rowSteps.some((step) => step.kind === 'call' && COMPARES_ROWS.test(step.name)),
  );
  if (edges.length > 0 && (comparesRows || changed.every(isReached))) return 'differs';
  return catalog.unparsed.length > 0 ? 'cannot tell' : 'same';
}

const factsOf = ({ sqlFacts }: Catalog): SqlFacts[] => [...sqlFacts.values()].flat();

function assetNamed({ assets }: Catalog, name: string): Asset {
  const asset = assets.find((candidate) => candidate.name === name);
  if (!asset) throw new Error(`The catalog lacks ${name}.`);
  return asset;
}

const columnOf = ({ columns }: Asset, name: string): Column | undefined =>
  columns.find((column) => column.name.toLowerCase() === name);

/** `unlisted` is a table whose schema the catalog lacks. */
function catalogOf(sql: string, platform: Platform, unlisted?: string): Catalog {
  const store = new AspectStore();
  const add = (table: string, aspectName: string, json: object): void => {
    const entityUrn = `urn:li:dataset:(urn:li:dataPlatform:${platform},db.s.${table},PROD)`;
    applyRecord(store, { entityUrn, aspectName, changeType: 'UPSERT', aspect: { json } });
  };
  for (const [table, columns] of Object.entries(TABLES)) {
    add(table, 'status', { removed: false });
    const fields = columns.map((fieldPath) => ({ fieldPath }));
    // With no schema, a column can be asked about because somebody has described it.
    if (table === unlisted) add(table, 'editableSchemaMetadata', { editableSchemaFieldInfo: fields });
    else add(table, 'schemaMetadata', { fields });
  }
  add(VIEW, 'viewProperties', { viewLogic: sql, viewLanguage: 'SQL' });
  const scripts = findScripts(store).map((script) => {
    const { grammar } = script.dialect;
    return {
      ...script,
      parsed: syntaxOf(parseSql(sql, grammar, (text) => parse(text, grammar as Parameters<typeof parse>[1]))),
    };
  });
  return buildCatalog(store, scripts);
}
