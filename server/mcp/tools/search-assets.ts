import * as z from 'zod';
import { count } from '@/engine/base/prose';
import { assetOf, isColumn, placeOf } from '@/engine/catalog/place';
import { columnsOf, findPlaces } from '@/engine/search/find-places';
import { answerOf, defineTool, unreadRecords } from '../tool';

export const searchAssets = defineTool({
  name: 'search_assets',
  title: 'Search assets',
  description:
    "Finds assets and columns by name, platform, label or description. Every word must match, in some form: plurals and common abbreviations count. The source of a path comes before its copies. An empty query lists every asset. With kind=column and a table's URN or name, it lists that table's columns.",
  input: {
    query: z.string().max(4000).default(''),
    kind: z
      .enum(['dataset', 'column', 'job', 'chart', 'dashboard', 'metric', 'feature', 'model', 'deployment'])
      .optional(),
  },
  run(reading, { query, kind }) {
    const { catalog, rowOf } = reading.context;
    const ranked = findPlaces(catalog, query);
    const found = ranked.map(({ vertex }) => vertex);
    const tables = found.filter((vertex) => !isColumn(vertex)).map(assetOf);
    const vertices =
      kind === 'column'
        ? [...columnsOf(ranked)]
        : kind
          ? tables.filter((asset) => asset.kind === kind)
          : found;
    const matches = vertices.map((vertex) => {
      if (!isColumn(vertex)) return placeOf(vertex);
      const { type, label } = rowOf(vertex);
      return { ...placeOf(vertex), type, privacyLabel: label?.name ?? null };
    });

    const schemaless = (tables.length > 0 ? tables : catalog.assets).filter(
      (asset) => asset.kind === 'dataset' && asset.presence === 'live' && !asset.hasSchema,
    );
    const missesColumns = schemaless.length > 0 && (kind === 'column' || (!kind && found.length === 0));
    const blindSpots = [
      ...unreadRecords(reading),
      ...(missesColumns
        ? [{ reason: `The columns of ${count(schemaless.length, 'table')} are not known.` }]
        : []),
    ];
    return {
      answer: answerOf(matches, blindSpots),
      summary: `${count(matches.length, 'match', 'matches')}, closest first.`,
      lists: { matches, blindSpots },
    };
  },
});
