import type { ReactNode } from 'react';
import { RuleStateChip } from '@/components/policy/rules/rule-state-chip';
import { Quoted } from '@/components/shared/ui/quoted';
import { Section } from '@/components/shared/ui/section';
import { count } from '@/engine/base/prose';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { describeException } from '@/engine/policy/edit-exceptions';
import { summarizeRules } from '@/engine/policy/rule-state';
import { CLASS_NAMES, type DataClass, LABEL_STATE_NAMES, LABEL_STATES } from '@/engine/privacy/data-classes';
import { formatTimeIn } from '@/engine/reports/period/period';
import type { CatalogState, LabelCounts, ReportSummary } from '@/engine/reports/period/period-report';
import { describeGaps, describePersonal, describeScans } from '@/engine/reports/period/wording';
import { Count, ListButton } from './list-button';
import { FirstLines } from './lists';
import { Note, ReportTable, ShareBar } from './report-table';

export function StateSections({ state }: { state: CatalogState }): ReactNode {
  return (
    <>
      <PersonalData state={state} />
      <Rules rules={state.rules} />
      <Exceptions exceptions={state.exceptions} />
      <NotChecked state={state} />
    </>
  );
}

function PersonalData({ state }: { state: CatalogState }): ReactNode {
  const { personal } = state;
  const rowOf = (counts: LabelCounts, dataClass: DataClass | null): ReactNode => (
    <tr key={dataClass} className={dataClass ? undefined : 'font-semibold'}>
      <td>{dataClass ? CLASS_NAMES[dataClass] : 'All'}</td>
      <td>
        <Count amount={counts.columns} choice={{ list: 'columns', dataClass }} />
      </td>
      {LABEL_STATES.map((label) => (
        <td key={label}>
          <Count amount={counts[label]} choice={{ list: 'columns', dataClass, label }} />
        </td>
      ))}
      <td>
        <span className="flex gap-2 tabular-nums">
          <ShareBar whole={counts.columns} parts={[[counts.labelled, 'var(--good)']]} />
          {Math.floor((100 * counts.labelled) / counts.columns)}%
        </span>
      </td>
    </tr>
  );
  return (
    <div className="break-inside-avoid">
      <Section title="Personal data" aside={describePersonal(state)}>
        {personal.columns > 0 && (
          <ReportTable
            label="Personal columns"
            header={[
              'Class',
              'Columns',
              ...LABEL_STATES.map((label) => LABEL_STATE_NAMES[label]),
              'Share labelled',
            ]}
          >
            {personal.byClass.map((counts) => rowOf(counts, counts.dataClass))}
            {rowOf(personal, null)}
          </ReportTable>
        )}
      </Section>
    </div>
  );
}

function Rules({ rules }: Pick<CatalogState, 'rules'>): ReactNode {
  return (
    <Section title="Rules" aside={summarizeRules(rules)}>
      {rules.length > 0 && (
        <ReportTable label="Rules" header={['Rule', 'State', 'Why']}>
          {rules.map(({ name, sentence, state, summary }) => (
            <tr key={name}>
              <td className="w-2/5">
                <p className="font-medium">{name}</p>
                <p className="text-muted">{sentence}</p>
              </td>
              <td>
                <RuleStateChip state={state} />
              </td>
              <td>
                <Quoted text={summary} />
              </td>
            </tr>
          ))}
        </ReportTable>
      )}
    </Section>
  );
}

function Exceptions({ exceptions }: Pick<CatalogState, 'exceptions'>): ReactNode {
  return (
    <Section
      title="Exceptions in force"
      aside={`The policy makes ${exceptions.length > 0 ? count(exceptions.length, 'exception') : 'none'}.`}
    >
      {exceptions.length > 0 && (
        <ReportTable label="Exceptions" header={['Exception', 'Reason', 'By', 'Until']}>
          {exceptions.map((exception, at) => (
            <tr key={at}>
              <td className="font-medium">{describeException(exception)}</td>
              <td>{exception.reason}</td>
              <td>{exception.by}</td>
              <td className="whitespace-nowrap">{exception.until ?? 'No end'}</td>
            </tr>
          ))}
        </ReportTable>
      )}
    </Section>
  );
}

function NotChecked({ state }: { state: CatalogState }): ReactNode {
  const sentence = describeGaps(state);
  return (
    <Section
      title="Not checked"
      aside={
        state.uncheckedAssets > 0 ? (
          <ListButton choice={{ list: 'unchecked' }}>{sentence}</ListButton>
        ) : (
          sentence
        )
      }
    >
      {state.notChecked.length > 0 && (
        <ReportTable label="Not checked" header={['Check', 'Reason']}>
          {state.notChecked.map(({ reason, detectors }) => (
            <tr key={reason}>
              <td className="w-1/4 font-medium">
                {detectors.length === 1 ? detectors.map(detectorTitle) : count(detectors.length, 'detector')}
              </td>
              <td>
                <Quoted text={reason} />
              </td>
            </tr>
          ))}
        </ReportTable>
      )}
    </Section>
  );
}

export function ScansSection({ summary }: { summary: ReportSummary }): ReactNode {
  const { lastScanAt, period, scans } = summary;
  return (
    <>
      <Section title="Scans">
        <Note>
          <ListButton choice={{ list: 'scans' }}>{describeScans(summary)}</ListButton>{' '}
          {lastScanAt && `The last to be completed was on ${formatTimeIn(lastScanAt, period.timeZone)}.`}
        </Note>
      </Section>
      {scans.failed > 0 && (
        <FirstLines title="Failed scans" summary={summary} choice={{ list: 'scans', outcome: 'failed' }} />
      )}
    </>
  );
}
