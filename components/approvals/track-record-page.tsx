'use client';

import { useQuery } from '@tanstack/react-query';
import { BadgeCheck, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { ButtonLink } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { Table } from '@/components/shared/ui/table';
import { count, formatNumber } from '@/engine/base/prose';
import { DETECTORS } from '@/engine/detectors';
import { detectorTitle } from '@/engine/detectors/detector-title';
import { FIX_TITLES } from '@/engine/findings/fix';
import { NO_TRACK_RECORD, type TrackRecord } from '@/engine/writeback/proposals/track-record';
import { DecisionTable } from './decision-table';

const COUNTS = ['applied', 'verified', 'regressed', 'ineffective', 'undone'] as const;
const HEADER = [
  'Detector',
  'Kind of fix',
  'Applied',
  'Verified',
  'Regressed',
  'Still found',
  'Undone',
  'Record',
];

export function TrackRecordPage(): ReactNode {
  const { catalogId, routes } = useCatalog();
  const query = useQuery(useTRPC().approvals.trackRecord.queryOptions({ catalogId }));
  const approvalsLink = <ButtonLink href={routes.approvals}>Open the approvals</ButtonLink>;
  return (
    <>
      <PageBar title="Track record" actions={approvalsLink} />
      <PageBody>
        <Loaded query={query}>
          {(records) => (
            <div className="mx-auto max-w-5xl space-y-5 p-6">
              <h2 className="font-semibold text-xl tracking-tight">{headlineOf(records)}</h2>
              <DecisionTable />
              <Section title="How each kind of fix has fared">
                <p className="mb-3 text-muted">
                  A fix is verified when a new scan no longer finds the problem. It has regressed if the
                  finding comes back later, and it holds until then, unless you undo it. Recording a finding,
                  for example as an incident, does not count as fixing it.
                </p>
                <div className={BOX_CLASS}>
                  <Table label="Track record" header={HEADER}>
                    {DETECTORS.flatMap(({ name }) => {
                      const own = records.filter(({ detector }) => detector === name);
                      return (own.length > 0 ? own : [undefined]).map((record) => (
                        <RecordRow key={`${name} ${record?.fix}`} detector={name} record={record} />
                      ));
                    })}
                  </Table>
                </div>
              </Section>
            </div>
          )}
        </Loaded>
      </PageBody>
    </>
  );
}

function headlineOf(records: readonly TrackRecord[]): string {
  const total = (field: (typeof COUNTS)[number] | 'held'): number =>
    records.filter(({ fix }) => fix !== 'record').reduce((sum, record) => sum + record[field], 0);
  const regressed = total('regressed') === 0 ? 'none has' : count(total('regressed'), 'has', 'have');
  if (total('undone') > 0) {
    const held = total('held') === 0 ? 'No fix holds' : count(total('held'), 'fix holds', 'fixes hold');
    return `${held}: ${count(total('undone'), 'was', 'were')} undone, and ${regressed} regressed.`;
  }
  if (total('verified') === 0) return 'No fix has been verified.';
  const verb = total('verified') === 1 ? 'was' : 'were';
  return `${formatNumber(total('verified'))} of ${count(total('applied'), 'fix', 'fixes')} ${verb} verified, and ${regressed} regressed.`;
}

function RecordRow({ detector, record }: { detector: string; record: TrackRecord | undefined }): ReactNode {
  const isCounted = (field: string): boolean =>
    record?.fix !== 'record' || field === 'applied' || field === 'undone';
  return (
    <tr className="whitespace-nowrap">
      <td className="whitespace-normal font-medium">{detectorTitle(detector)}</td>
      <td>{record ? FIX_TITLES[record.fix] : <span className="text-muted">None applied</span>}</td>
      {COUNTS.map((field) => (
        <td key={field} className="tabular-nums">
          {record && isCounted(field) ? formatNumber(record[field]) : <span className="text-muted">–</span>}
        </td>
      ))}
      <td>
        <RecordChip record={record} />
      </td>
    </tr>
  );
}

function RecordChip({ record }: { record: TrackRecord | undefined }): ReactNode {
  if (!record?.verified) return <span className="text-muted">{NO_TRACK_RECORD}</span>;
  const { applied, held, undone } = record;
  if (undone === applied) return <Chip icon={Undo2}>All undone</Chip>;
  return (
    <Chip icon={BadgeCheck} tone={held === applied ? 'good' : 'medium'}>
      {formatNumber(held)} of {formatNumber(applied)} held
    </Chip>
  );
}
