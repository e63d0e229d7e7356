import { formatDuration, formatMoment } from '@/engine/base/duration';
import { code, fileName } from '@/engine/base/untrusted-text';
import { dependentsOf, isConsumer } from '@/engine/catalog/graph/reach';
import { walk } from '@/engine/catalog/graph/walk';
import type { Asset, Catalog } from '@/engine/catalog/types';
import { checklist, contactLines, fullName, markdown } from '@/engine/detectors/repair-notes';
import type { ProposalFile } from '@/engine/findings/fix';
import type { Outage } from './outages';

/** Only names that are safe in a shell. */
const DBT_ID = /^(source|model|snapshot)\.\w+\.(\w+(?:\.\w+)?)$/;

export function pipelineRepair({ root, below }: Outage, catalog: Catalog): ProposalFile {
  const { asset, sla, changedAt, judgedAt } = root;
  const sources = catalog.sourcesOf(asset);
  const jobs = sources.filter(({ kind }) => kind === 'job');
  const inputs = [...sources, ...jobs.flatMap((job) => catalog.sourcesOf(job))].filter(
    ({ kind }) => kind === 'dataset',
  );
  const [, dbtType, dbtName] = DBT_ID.exec(String(asset.customProperties.dbt_unique_id)) ?? [];
  const selector = dbtType === 'source' ? `source:${dbtName}` : dbtName;
  const isBuiltByDbt = dbtType !== undefined && dbtType !== 'source';

  return {
    name: fileName(['repair', asset.name], 'md'),
    purpose: 'A checklist for restarting the load, rebuilding what lies below and telling its users.',
    text: markdown(
      `# Restart the load of ${code(fullName(asset))}`,
      `Its data last changed at ${formatMoment(changedAt)}. At ${formatMoment(judgedAt)} that was ${formatDuration(judgedAt - changedAt)} ago, and its SLA allows ${formatDuration(sla.limit)}.`,
      checklist('Find the cause', [
        ...contactLines([asset]).map(
          (line) => `Confirm that no load went unreported to the catalog: ${line}`,
        ),
        ...contactLines(jobs).map((line) => `Read the last runs of ${line}`),
        ...(isBuiltByDbt ? ['Read the last runs of the dbt job that builds it.'] : []),
        ...(jobs.length === 0 && !isBuiltByDbt
          ? ['Ask its owner what loads it: the catalog names no job.']
          : []),
        ...[...new Set(inputs)].map(describeInput),
      ]),
      checklist('Rebuild, in this order', [
        ...contactLines(inBuildOrder([asset, ...below.map((member) => member.asset)], catalog)),
        ...(selector ? [`In dbt, ${code(`dbt build --select ${selector}+`)} rebuilds the models.`] : []),
      ]),
      checklist('Tell', contactLines(dependentsOf(catalog, [asset]).filter(isConsumer))),
      checklist('Verify', [
        ...(dbtType === 'source' ? [`Run ${code(`dbt source freshness --select ${selector}`)}.`] : []),
        'Ingest the new times into the catalog, and scan it again.',
      ]),
    ),
  };
}

function describeInput(input: Asset): string {
  const state = input.lastChange
    ? `last changed at ${formatMoment(input.lastChange.at)}`
    : 'has no recorded change';
  return `Check its input ${code(fullName(input))}, which ${input.deprecation ? 'is deprecated and ' : ''}${state}.`;
}

/** A table has more ancestors than any table that it reads. */
function inBuildOrder(tables: readonly Asset[], catalog: Catalog): Asset[] {
  return tables
    .map((table) => ({
      table,
      ancestors: walk([table], (asset) => catalog.sourcesOf(asset)).size,
    }))
    .sort((a, b) => a.ancestors - b.ancestors)
    .map(({ table }) => table);
}
