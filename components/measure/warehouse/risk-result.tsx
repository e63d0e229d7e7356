import type { ReactNode } from 'react';
import { Figures, GroupSizes } from '@/components/measure/evidence';
import { Notice } from '@/components/shared/ui/notice';
import { Section } from '@/components/shared/ui/section';
import { TimeAgo } from '@/components/shared/ui/time';
import type { Risk } from '@/engine/risk/measure';
import { describeOutdated } from '@/engine/risk/warehouse/describe-fix';
import type { WarehouseTable } from '@/engine/risk/warehouse/describe-table';
import { describeThresholds, headlineOf } from '@/engine/risk/wording';
import type { MeasurementView } from '@/server/core/findings/stored-measurement';
import { TableFixes } from './table-fixes';

interface RiskResultProps {
  table: WarehouseTable;
  measurement: MeasurementView;
  risk: Risk;
  isConnected: boolean;
  billsByBytes: boolean;
}

export function RiskResult({
  table,
  measurement,
  risk,
  isConnected,
  billsByBytes,
}: RiskResultProps): ReactNode {
  const { at, actor, source, question, outdatedTarget } = measurement;
  return (
    <div className="@container space-y-5 p-4">
      <div>
        <h3 className="font-semibold text-lg tracking-tight">{headlineOf(risk)}</h3>
        <p className="text-muted">
          {source ? `Counted in ${source.replace(/^The/, 'the')}` : 'From counts that were pasted'} by {actor}
          , <TimeAgo at={at} />.{question.table && ` The table was ${question.table}.`}
          {risk.countsInEachGroup && ' A person who is in several groups counts in each.'}
        </p>
      </div>
      <div className="grid @5xl:grid-cols-[minmax(0,3fr)_minmax(0,2fr)] items-start gap-5">
        <div className="space-y-2">
          <Figures result={risk} />
          <p className="text-muted text-xs">
            {describeThresholds(risk)} Reaching them lowers the risk, and does not prove anonymity.
          </p>
        </div>
        <GroupSizes result={risk} />
      </div>
      {risk.verdict !== 'clear' && (
        <Section title="What is the cheapest fix?">
          {outdatedTarget && (
            <div className="mb-3">
              <Notice tone="medium">{describeOutdated(outdatedTarget)}</Notice>
            </div>
          )}
          {isConnected || measurement.comparison ? (
            <TableFixes
              key={measurement.id}
              table={table}
              measurement={measurement}
              risk={risk}
              billsByBytes={billsByBytes}
            />
          ) : (
            <p className="text-muted">
              Comparing fixes takes several queries, so it needs a connected warehouse.
            </p>
          )}
        </Section>
      )}
    </div>
  );
}
