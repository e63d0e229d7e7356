import clsx from 'clsx';
import type { ReactNode } from 'react';
import { Section } from '@/components/shared/ui/section';
import { Table } from '@/components/shared/ui/table';
import { count, formatNumber } from '@/engine/base/prose';
import type { Measurement, Risk } from '@/engine/risk/measure';
import { bandsOf } from '@/engine/risk/statistics';
import {
  describeBand,
  describeEmptyCells,
  describeThresholds,
  NOT_ANONYMITY,
  percent,
} from '@/engine/risk/wording';

export function Evidence({ result }: { result: Measurement }): ReactNode {
  return (
    <>
      <Figures result={result} />
      <div className="grid @2xl:grid-cols-2 gap-6">
        <Section title="How many people share the same values?">
          <GroupSizes result={result} />
        </Section>
        <Section title="Would dropping a column help?">
          <WithoutColumnTable result={result} />
        </Section>
      </div>
    </>
  );
}

export function Disclaimer({ result }: { result: Measurement }): ReactNode {
  return (
    <div className="break-inside-avoid space-y-1 border-t pt-4 text-muted text-xs">
      <p className="font-medium text-ink">{NOT_ANONYMITY}</p>
      <p>{describeThresholds(result)} These thresholds come from the policy.</p>
      <p>Values are compared as text, so a leading zero counts. {describeEmptyCells(result)}</p>
    </div>
  );
}

export function Figures({ result }: { result: Risk }): ReactNode {
  const { rows, people, total, unique, belowK, distinctL, thresholds } = result;
  const figures = [
    people === undefined
      ? ['Rows', formatNumber(total), 'each counted as one person']
      : [
          'People',
          formatNumber(people),
          rows === undefined ? `by ${result.person}` : `in ${count(rows, 'row')}`,
        ],
    ['Groups', formatNumber(result.classes), 'of people with the same values'],
    ['Smallest group', formatNumber(result.minK), `${thresholds.k} is needed`],
    ['Unique', formatNumber(unique), `${percent(unique / total)} of everyone`],
    [`In groups below ${thresholds.k}`, formatNumber(belowK), `${percent(belowK / total)} of everyone`],
    ['Average risk', percent(result.averageRisk), 'of re-identifying a person'],
    ['Highest risk', percent(result.highestRisk), 'in the smallest group'],
    distinctL === undefined
      ? ['Sensitive values', 'Not checked', 'no sensitive column']
      : [
          'Sensitive values',
          formatNumber(distinctL),
          `in the least varied group; ${thresholds.l} are needed`,
        ],
  ];
  return (
    <dl className="grid @xl:grid-cols-4 grid-cols-2 gap-px overflow-hidden rounded-lg border bg-line">
      {figures.map(([name, value = '', note]) => (
        <div key={name} className="bg-surface px-4 py-2.5">
          <dt className="text-muted text-xs">{name}</dt>
          <dd className={/\d/.test(value) ? 'font-semibold text-xl tabular-nums' : 'font-medium leading-7'}>
            {value}
          </dd>
          <dd className="text-muted text-xs">{note}</dd>
        </div>
      ))}
    </dl>
  );
}

/** A table with bars in it, so that it reads the same on paper and to a screen reader. */
export function GroupSizes({ result }: { result: Risk }): ReactNode {
  const { k } = result.thresholds;
  const bands = bandsOf(result.histogram, k);
  const most = Math.max(...bands.map(({ members }) => members));
  return (
    <div className="break-inside-avoid overflow-hidden rounded-lg border tabular-nums [&_td]:whitespace-nowrap [&_td]:py-1!">
      <Table label="Group sizes" header={['Group size', 'People', 'Groups']}>
        {bands.map((band) => (
          <tr key={band.from} className={band.members === 0 ? 'text-muted' : undefined}>
            <td>
              {describeBand(band)} {band.from < k && <span className="text-muted text-xs">too small</span>}
            </td>
            <td className="w-full">
              <div className="flex items-center gap-2">
                {band.members > 0 && (
                  <span
                    className={clsx(
                      'h-3 min-w-0.5 rounded-xs',
                      band.from < k ? 'bg-(--bar-critical)' : 'bg-accent-solid',
                    )}
                    style={{ width: `${(band.members / most) * 65}%` }}
                  />
                )}
                {formatNumber(band.members)}
              </div>
            </td>
            <td>{formatNumber(band.groups)}</td>
          </tr>
        ))}
      </Table>
    </div>
  );
}

function WithoutColumnTable({ result }: { result: Measurement }): ReactNode {
  const { k } = result.thresholds;
  return (
    <div className="break-inside-avoid overflow-hidden rounded-lg border [&_td]:py-1! [&_td+td]:whitespace-nowrap [&_td+td]:tabular-nums">
      <Table label="Without one column" header={['Columns', 'Unique', `Below ${k}`, 'Smallest']}>
        <tr className="text-muted">
          <td>As they are</td>
          <td>{formatNumber(result.unique)}</td>
          <td>{formatNumber(result.belowK)}</td>
          <td>{formatNumber(result.minK)}</td>
        </tr>
        {result.withoutColumn.map(({ column, unique, belowK, minK }) => (
          <tr key={column}>
            <td>
              <span className="text-muted">Without</span> {column}
            </td>
            <Change from={result.unique} to={unique} isGoal={unique === 0} />
            <Change from={result.belowK} to={belowK} isGoal={belowK === 0} />
            <Change from={result.minK} to={minK} isGoal={minK >= k} />
          </tr>
        ))}
      </Table>
    </div>
  );
}

function Change({ from, to, isGoal }: { from: number; to: number; isGoal: boolean }): ReactNode {
  return (
    <td className={from === to ? 'text-muted' : clsx('font-medium', isGoal && 'text-good')}>
      {formatNumber(to)}
    </td>
  );
}
