import { useInfiniteQuery, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { Button } from '@/components/shared/ui/button';
import { Dialog } from '@/components/shared/ui/dialog';
import { Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { isPresent } from '@/engine/base/collections';
import { capitalize, formatNumber } from '@/engine/base/prose';
import { CLASS_NAMES, LABEL_STATE_NAMES } from '@/engine/privacy/data-classes';
import { describePeriod, nameStep } from '@/engine/reports/period/period';
import type { ReportSummary } from '@/engine/reports/period/period-report';
import { isAtStepEnd, type ListChoice } from '@/engine/reports/period/select-lines';
import { FIGURE_WORDS, NO_TEAM, OUTCOME_NAMES } from '@/engine/reports/period/wording';
import type { ReportRequest } from '@/server/core/report/read-report';
import { LineTable } from './line-table';
import { ListButton } from './list-button';
import { Note } from './report-table';
import { useListChoice } from './use-report-url';

const FIRST_LINES = 10;

const LIST_WORDS: Record<ListChoice['list'], { title: string; meaning: string }> = {
  ...FIGURE_WORDS,
  scans: { title: 'Scans', meaning: 'Each scan that the audit trail has for the period.' },
  columns: { title: 'Personal columns', meaning: "As the last scan before the period's end found them." },
  unchecked: {
    title: 'Not checked in full',
    meaning: "As the last scan before the period's end found them.",
  },
};

/** It names the very moment that the summary ends at, so a list agrees with its figure while the period runs on. */
export function requestFor({ catalog, period: { since, until, timeZone } }: ReportSummary): ReportRequest {
  return { catalogId: catalog.id, since, until: until > since ? until : null, timeZone };
}

interface ListProps {
  summary: ReportSummary;
  choice: ListChoice;
}

/** The start of a list, on the page itself, and so on paper. */
export function FirstLines({ title, summary, choice }: ListProps & { title: string }): ReactNode {
  const query = useQuery(
    useTRPC().report.list.queryOptions({ ...requestFor(summary), choice, limit: FIRST_LINES }),
  );
  const total = query.data?.total ?? 0;
  const aside = total > FIRST_LINES && (
    <ListButton choice={choice}>
      The first {FIRST_LINES} of {formatNumber(total)}
    </ListButton>
  );
  return (
    <Section title={title} aside={aside}>
      <Loaded query={query}>{(page) => <LineTable {...{ title, summary, choice }} pages={[page]} />}</Loaded>
    </Section>
  );
}

export function ListDialog({ summary }: { summary: ReportSummary }): ReactNode {
  const [choice, open] = useListChoice();
  if (!choice) return null;
  const { until } = (isAtStepEnd(choice) && summary.steps[choice.step]) || summary.period;
  const description = `${describePeriod({ ...summary.period, until })}. ${LIST_WORDS[choice.list].meaning}`;
  return (
    <Dialog isWide title={titleOf(summary, choice)} description={description} onClose={() => open(null)}>
      <WholeList summary={summary} choice={choice} />
      <div className="mt-4 text-right">
        <Button onClick={() => open(null)}>Close</Button>
      </div>
    </Dialog>
  );
}

function WholeList({ summary, choice }: ListProps): ReactNode {
  const query = useInfiniteQuery(
    useTRPC().report.list.infiniteQueryOptions(
      { ...requestFor(summary), choice },
      { getNextPageParam: ({ nextCursor }) => nextCursor },
    ),
  );
  return (
    <Loaded query={query}>
      {({ pages }) => {
        const { total = 0, nextCursor = null } = pages.at(-1) ?? {};
        if (total === 0) return <Note>None.</Note>;
        return (
          <>
            <LineTable title={LIST_WORDS[choice.list].title} {...{ summary, choice, pages }} />
            <Note>
              {formatNumber(nextCursor ?? total)} of {formatNumber(total)}{' '}
              {nextCursor !== null && (
                <Button className="ml-2" onClick={() => query.fetchNextPage()}>
                  Show more
                </Button>
              )}
            </Note>
          </>
        );
      }}
    </Loaded>
  );
}

function titleOf({ steps, stepUnit, period }: ReportSummary, choice: ListChoice): string {
  const { list, team, severity, outcome, dataClass, label } = choice;
  const step = steps[choice.step ?? -1];
  return [
    LIST_WORDS[list].title,
    team === '' ? NO_TEAM : team,
    severity && capitalize(severity),
    step && nameStep(step.since, stepUnit, period.timeZone),
    outcome && OUTCOME_NAMES[outcome],
    dataClass && CLASS_NAMES[dataClass],
    label && LABEL_STATE_NAMES[label],
  ]
    .filter(isPresent)
    .join(' · ');
}
