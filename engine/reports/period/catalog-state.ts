import { compareText, groupBy } from '@/engine/base/collections';
import { isInForce } from '@/engine/policy/exception-policy';
import { RULE_STATES } from '@/engine/policy/rule-state';
import { DATA_CLASSES } from '@/engine/privacy/data-classes';
import type { CatalogState, ColumnLine, LabelCounts, ReportLists } from './period-report';
import type { Observation } from './trail';

/** What a catalog's observations come to, just before `end`. */
export function catalogStateOf(
  observations: readonly Observation[],
  end: string,
): { state: CatalogState } & Pick<ReportLists, 'columns' | 'unchecked'> {
  const assets = observations
    .filter((one) => one.kind === 'asset')
    .sort((a, b) => compareText(a.name, b.name) || compareText(a.key, b.key))
    .map(({ key, name, platform, ...seen }) => ({ asset: { urn: key, name, platform }, ...seen }));
  const columns = assets.flatMap(({ asset, personal }) => personal.map((column) => ({ asset, ...column })));
  const unchecked = assets
    .filter(({ uncheckedBy }) => uncheckedBy.length > 0)
    .map(({ asset, uncheckedBy }) => ({ asset, detectors: uncheckedBy }));
  const ofClass = groupBy(columns, ({ dataClass }) => dataClass);
  const byClass = DATA_CLASSES.filter((dataClass) => ofClass.has(dataClass)).map((dataClass) => ({
    dataClass,
    ...countLabels(ofClass.get(dataClass) ?? []),
  }));
  const state: CatalogState = {
    personal: { ...countLabels(columns), byClass },
    rules: observations
      .filter((one) => one.kind === 'rule')
      .map(({ name, sentence, state, summary }) => ({ name, sentence, state, summary }))
      .sort(
        (a, b) => RULE_STATES.indexOf(a.state) - RULE_STATES.indexOf(b.state) || compareText(a.name, b.name),
      ),
    exceptions: observations
      .filter((one) => one.kind === 'exception')
      .map(({ exception }) => exception)
      .filter((exception) => isInForce(exception, Date.parse(end) - 1)),
    notChecked: observations
      .filter((one) => one.kind === 'gap')
      .map(({ reason, detectors }) => ({ reason, detectors })),
    uncheckedAssets: unchecked.length,
  };
  return { state, columns, unchecked };
}

function countLabels(columns: readonly ColumnLine[]): LabelCounts {
  const counts = { columns: columns.length, labelled: 0, missing: 0, none: 0 };
  for (const { label } of columns) counts[label]++;
  return counts;
}
