import { compareText } from '@/engine/base/collections';
import type { Asset } from '@/engine/catalog/types';
import { outOfScope } from '@/engine/policy/scope';
import { createClassifier } from '@/engine/privacy/classify';
import type { ViewContext } from '@/engine/reports/views/view-context';
import { describeTable, type WarehouseTable } from '@/engine/risk/warehouse/describe-table';
import { Glossary, lastPartOf } from './glossary';
import type { NominateTask } from './task';

const MAX_TABLES = 5;
const MAX_OFFERED = 15;

/** The tables about people with the most kinds of quasi-identifier. Null if there is none to measure. */
export function nominationTask(context: ViewContext, except: readonly string[]): NominateTask | null {
  const shortlist = shortlistOf(context, new Set(except));
  if (shortlist.length === 0) return null;
  const glossary = new Glossary(context);
  const mostColumns = context.policy.warehouse.nominatedColumns;
  const tables = shortlist.map(({ urn, columns }) => ({
    asset: glossary.idOf({ asset: urn, column: null }),
    // Columns of no known kind are offered too: spotting one that the rules missed is what a model is for.
    columns: columns
      .filter(({ isIdentifier }) => !isIdentifier)
      .toSorted((a, b) => Number(a.family === null) - Number(b.family === null))
      .slice(0, MAX_OFFERED)
      .map(({ name, family }) => ({
        name: lastPartOf(glossary.idOf({ asset: urn, column: name })),
        ...(family && { holds: family }),
      })),
  }));
  return {
    ...{ job: 'nominate', subject: 'shortlist', title: 'A table to measure' },
    ...{ brief: { mostColumns, tables }, glossary: glossary.entries, shortlist, mostColumns },
  };
}

function shortlistOf(context: ViewContext, except: ReadonlySet<string>): WarehouseTable[] {
  const { catalog, policy } = context;
  const classifier = createClassifier(catalog, policy);
  const excluded = outOfScope(catalog, policy.scope);
  const kindsIn = ({ columns }: Asset): number =>
    new Set(columns.flatMap((column) => classifier.traitOf(column)?.family ?? [])).size;
  const ranked = [...classifier.peopleTables]
    .filter((asset) => asset.presence === 'live' && !excluded.has(asset) && !except.has(asset.urn))
    .map((asset) => ({ urn: asset.urn, kinds: kindsIn(asset) }))
    .filter(({ kinds }) => kinds > 0)
    .sort((a, b) => b.kinds - a.kinds || compareText(a.urn, b.urn));

  const shortlist: WarehouseTable[] = [];
  for (const { urn } of ranked) {
    const table = describeTable(context, urn);
    const offered = table?.columns.filter(({ isIdentifier }) => !isIdentifier) ?? [];
    if (table?.grammar && offered.length >= 2) shortlist.push(table);
    if (shortlist.length === MAX_TABLES) break;
  }
  return shortlist;
}
