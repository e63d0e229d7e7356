import { unique } from '@/engine/base/collections';
import { type AssetSummary, createSummarizer } from '@/engine/catalog/asset-summary';
import { type Place, placeOf } from '@/engine/catalog/place';
import { indexByUrn } from '@/engine/catalog/place-name';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { queriesOfColumn } from '@/engine/catalog/usage';
import { piiRegression } from '@/engine/detectors/pii-regression/pii-regression';
import type { NotChecked } from '@/engine/findings/finding';
import type { Policy } from '@/engine/policy/policy';
import { useOf } from '@/engine/privacy/column-use';
import type { ColumnUse } from '@/engine/privacy/data-classes';
import { type RegisterEntry, registerOf } from '@/engine/privacy/register';
import { scan } from '@/engine/scan/scan';
import { toCsv } from './csv';

export interface ClassifiedColumn
  extends Place,
    Pick<RegisterEntry, 'category' | 'role' | 'form' | 'isSpecial' | 'person' | 'labelState'> {
  /** Such as "an email address". */
  holds: string;
  evidence: string[];
  use: ColumnUse;
  /** In the last month, where its table's queries are counted by column. */
  queries: number | null;
}

/** The JSON of `lineament classify`. Fields may be added, never renamed or removed. */
export interface ClassifyReport {
  columns: ClassifiedColumn[];
  notChecked: NotChecked[];
  assets: AssetSummary[];
}

/** `gaps` are a scan's, where there has been one. What hides a missing label hides a class too. */
export function classifyReport(
  catalog: Catalog,
  policy: Policy,
  only?: Asset,
  gaps: readonly NotChecked[] = scan({ catalog, policy }).notChecked,
): ClassifyReport {
  const entries = registerOf(catalog, policy).filter(({ column }) => !only || column.asset === only);
  const notChecked = gaps.filter(
    ({ detector, assets }) =>
      detector === piiRegression.name && (!only || assets.length === 0 || assets.includes(only.urn)),
  );
  const named = [
    ...entries.map(({ column }) => column.asset),
    ...notChecked.flatMap(({ assets }) => assets.flatMap((urn) => catalog.byUrn.get(urn) ?? [])),
  ];
  return {
    columns: entries.map(
      ({ column, category, role, form, isSpecial, person, labelState, detail, evidence }) => ({
        ...{ ...placeOf(column), category, role, form, isSpecial, person, labelState },
        holds: detail,
        evidence: [evidence()],
        use: useOf(catalog, column),
        queries: queriesOfColumn(column),
      }),
    ),
    notChecked,
    assets: unique(named).map(createSummarizer(catalog)),
  };
}

export function classifyCsv({ columns, assets }: ClassifyReport): string {
  const byUrn = indexByUrn(assets);
  const header =
    'table platform column category role form special person holds evidence label_status urn use queries'.split(
      ' ',
    );
  const rows = columns.map(
    ({
      asset,
      column,
      category,
      role,
      form,
      isSpecial,
      person,
      holds,
      evidence,
      labelState,
      use,
      queries,
    }) => [
      ...[byUrn.get(asset)?.name ?? null, byUrn.get(asset)?.platform ?? null, column, category, role, form],
      ...[isSpecial ? 'yes' : 'no', person, holds, evidence.join('; '), labelState, asset, use, queries],
    ],
  );
  return toCsv(header, rows);
}
