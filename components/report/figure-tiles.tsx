import clsx from 'clsx';
import type { ReactNode } from 'react';
import { SeverityChip } from '@/components/shared/severity-chip';
import { Section } from '@/components/shared/ui/section';
import { formatNumber } from '@/engine/base/prose';
import { SEVERITIES } from '@/engine/base/severity';
import {
  END_FIGURES,
  FIGURES,
  type Figure,
  PERIOD_FIGURES,
  type ReportSummary,
} from '@/engine/reports/period/period-report';
import { FIGURE_WORDS, whyUnknown } from '@/engine/reports/period/wording';
import { Count, ListButton } from './list-button';

const TILE_CLASS = 'flex size-full flex-col justify-between rounded-lg border px-3 py-2.5 text-left';

export function FigureTiles({ summary }: { summary: ReportSummary }): ReactNode {
  const tilesOf = (figures: readonly Figure[]): ReactNode =>
    figures.map((figure) => (
      <li key={figure}>
        <Tile summary={summary} figure={figure} />
      </li>
    ));
  const bySeverity = summary.counts.open > 0 && (
    <ul aria-label="Open, by severity" className="flex flex-wrap gap-x-2 gap-y-1 text-ink max-md:py-1">
      {SEVERITIES.map((severity) => (
        <li key={severity} className="flex items-center gap-1.5">
          <SeverityChip severity={severity} />
          <Count amount={summary.openBySeverity[severity]} choice={{ list: 'open', severity }} />
        </li>
      ))}
    </ul>
  );
  return (
    <div className="space-y-3">
      <Section title="In the period">
        <ul className="grid grid-cols-2 gap-2 md:grid-cols-6 print:grid-cols-6">{tilesOf(PERIOD_FIGURES)}</ul>
      </Section>
      <Section title={summary.period.isRunning ? 'Now' : 'At its end'} aside={bySeverity}>
        <ul className="grid grid-cols-2 gap-2 md:grid-cols-5 print:grid-cols-5">{tilesOf(END_FIGURES)}</ul>
      </Section>
    </div>
  );
}

function Tile({ summary, figure }: { summary: ReportSummary; figure: Figure }): ReactNode {
  const title = <span className="block text-muted">{FIGURE_WORDS[figure].title}</span>;
  const unknown = whyUnknown(summary, figure);
  const amount = summary.counts[figure];
  if (unknown)
    return (
      <div className={clsx(TILE_CLASS, 'border-dashed')}>
        {title} <span className="text-base text-muted leading-8">{unknown}</span>
      </div>
    );
  return (
    <ListButton choice={{ list: figure }} className={clsx(TILE_CLASS, 'hover:bg-hover')}>
      {title}{' '}
      <span
        className={clsx(
          'font-semibold text-2xl tabular-nums',
          figure === 'overdue' && amount > 0 && 'text-critical',
        )}
      >
        {formatNumber(amount)}
      </span>
    </ListButton>
  );
}

const TERMS = [
  ...FIGURES.map((figure) => FIGURE_WORDS[figure]),
  {
    title: 'Time to fix',
    meaning: 'From the scan that found it, or saw it regress, to the one that found it gone.',
  },
  { title: 'Team', meaning: 'The group that owns its root asset in the catalog, or else its first owner.' },
  {
    title: 'No label',
    meaning: 'A personal column that has none, and that the policy does not ask to have one.',
  },
];

/** On paper there is no list to open, so the definitions come with it. */
export function Method(): ReactNode {
  return (
    <div className="break-inside-avoid">
      <Section title="How it is counted">
        <p className="mb-2 text-muted">
          Every figure is counted from the audit trail, as it stood when the period ended. A finding counts
          once in a figure, and may count in several.
        </p>
        <dl className="gap-x-8 text-muted text-xs md:columns-2 print:columns-2">
          {TERMS.map(({ title, meaning }) => (
            <div key={title} className="mb-1 break-inside-avoid">
              <dt className="inline font-medium text-ink">{title}. </dt>
              <dd className="inline">{meaning}</dd>
            </div>
          ))}
        </dl>
      </Section>
    </div>
  );
}
