import { unique } from '@/engine/base/collections';
import { count } from '@/engine/base/prose';
import { IdMap } from '@/engine/catalog/by-id';
import { lineageDepthOf } from '@/engine/catalog/graph/lineage-coverage';
import { isColumn } from '@/engine/catalog/place';
import type { Asset, Column } from '@/engine/catalog/types';
import type { DetectorContext, Gap } from '@/engine/findings/detector';
import type { ColumnReader } from '@/engine/privacy/column-reader';
import type { CopyTree } from '@/engine/privacy/copy-trees';
import { unreadTables } from '@/engine/privacy/unread-tables';

/** Where personal data may lie, or go, without anything showing it. */
export function labelGaps(context: DetectorContext, reader: ColumnReader, trees: CopyTree[]): Gap[] {
  const { catalog, policy, canJudge, carry } = context;
  return [
    ...schemalessGaps(context),
    { ...unreadTables(catalog, policy, catalog.assets.filter(canJudge), carry), skipped: false },
    untracedGap(context),
    unexplainedGap(context, reader, trees),
  ];
}

/** An edge with no expression that changes the name, or merges sources, may or may not be a copy. */
function unexplainedGap(
  { catalog, canJudge }: DetectorContext,
  reader: ColumnReader,
  trees: CopyTree[],
): Gap {
  const reported = new IdMap<Column, true>(catalog.columns);
  for (const { unlabelled } of trees) for (const column of unlabelled) reported.set(column, true);
  const labelled = reader.evidence.filter(
    (column) =>
      reader.isLabelledPersonal(column) && reader.signsOf(column).name?.category !== 'user.unique_id',
  );
  const doubtful = unique(
    labelled
      .flatMap(catalog.edgesOutOf)
      .filter(({ kind }) => kind === 'unknown')
      .map(({ to }) => to),
  )
    .filter(isColumn)
    .filter(
      (column) =>
        canJudge(column.asset) &&
        !reported.has(column) &&
        reader.signsOf(column).label === null &&
        reader.signsOf(column).ruling === null,
    );
  const columns = count(doubtful.length, 'unlabelled column comes', 'unlabelled columns come');
  return {
    reason: `${columns} from a labelled one by an unknown expression, and may be personal.`,
    assets: unique(doubtful.map(({ asset }) => asset)),
    skipped: false,
  };
}

function untracedGap({ catalog, canJudge }: DetectorContext): Gap {
  const assets = catalog.assets.filter(
    (asset) => canJudge(asset) && asset.columns.length > 0 && lineageDepthOf(catalog, asset) === 'table',
  );
  const datasets = count(assets.length, 'dataset has', 'datasets have');
  return {
    reason: `${datasets} an upstream but no column lineage, so labels could not be followed there.`,
    assets,
    skipped: false,
  };
}

function schemalessGaps({ catalog, canJudge }: DetectorContext): Gap[] {
  const assets = catalog.assets.filter(
    (asset) => asset.kind === 'dataset' && !asset.hasSchema && canJudge(asset),
  );
  const blank = assets.filter(({ columns }) => columns.length === 0);
  const traced = assets.filter(({ columns }) => columns.length > 0);
  const lack = (group: Asset[]): string => `${count(group.length, 'dataset has', 'datasets have')} no schema`;
  return [
    { reason: `${lack(blank)}, so no column could be checked.`, assets: blank, skipped: true },
    {
      reason: `${lack(traced)}, so only the columns that lineage names were checked.`,
      assets: traced,
      skipped: false,
    },
  ];
}
