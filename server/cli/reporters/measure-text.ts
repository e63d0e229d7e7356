import { formatNumber } from '@/engine/base/prose';
import { printable } from '@/engine/base/untrusted-text';
import type { Measurement } from '@/engine/risk/measure';
import { bandsOf } from '@/engine/risk/statistics';
import {
  describeBand,
  describeEmptyCells,
  describeThresholds,
  explanationOf,
  NOT_ANONYMITY,
  people,
  percent,
  summaryOf,
  verdictLabelOf,
  warningsOf,
} from '@/engine/risk/wording';

const BAR_WIDTH = 30;

export function measureText(result: Measurement): string[] {
  const { thresholds, total } = result;
  const facts: [string, number | string | undefined][] = [
    ['Rows', result.rows],
    ['People', result.people ?? 'one for each row'],
    ['Groups', result.classes],
    ['Smallest group', result.minK],
    ['Unique', result.unique],
    [`In groups below ${thresholds.k}`, result.belowK],
    ['Average risk', percent(result.averageRisk)],
    ['Highest risk', percent(result.highestRisk)],
    [`Fewest values of ${result.sensitive}`, result.distinctL],
  ];
  const lines = [
    `${verdictLabelOf(result).toUpperCase()}  ${summaryOf(result)}.`,
    explanationOf(result),
    ...warningsOf(result),
    '',
    ...aligned(facts.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]]))),
    '',
    'By size of group',
    ...aligned(
      bandsOf(result.histogram, thresholds.k).map((band) => [
        describeBand(band),
        people(band.members),
        '█'.repeat(Math.ceil((band.members / total) * BAR_WIDTH)),
      ]),
    ),
    '',
    'Without one column',
    ...aligned([
      ['', 'Smallest group', 'Unique', `Below ${thresholds.k}`],
      ...result.withoutColumn.map(({ column, minK, unique, belowK }) => [column, minK, unique, belowK]),
    ]),
    '',
    describeEmptyCells(result),
    describeThresholds(result),
    NOT_ANONYMITY,
  ];
  return lines.map((line) => `${printable(line)}\n`);
}

function aligned(rows: readonly (readonly (string | number)[])[]): string[] {
  const texts = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? formatNumber(cell) : cell)));
  const widthOf = (column: number): number => Math.max(...texts.map((row) => row[column]?.length ?? 0));
  return texts.map((row) =>
    `  ${row.map((cell, column) => cell.padEnd(widthOf(column))).join('  ')}`.trimEnd(),
  );
}
