import { useMutation, useQuery } from '@tanstack/react-query';
import { ClipboardPaste, Plug, Ruler } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { api, explainError, useTRPC } from '@/components/shared/api/trpc';
import { useCancellable } from '@/components/shared/api/use-cancellable';
import { useCatalog } from '@/components/shared/catalog-context';
import { VerdictChip } from '@/components/shared/risk-chip';
import { Button } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { Notice } from '@/components/shared/ui/notice';
import { BOX_CLASS } from '@/components/shared/ui/section';
import { listOf } from '@/engine/base/prose';
import { platformName } from '@/engine/catalog/platforms';
import type { Finding } from '@/engine/findings/finding';
import { settles } from '@/engine/risk/warehouse/measured-drafts';
import type { Question } from '@/engine/risk/warehouse/question';
import { describeRisk } from '@/engine/risk/warehouse/risk';
import type { TableState } from '@/server/warehouse/measure-table';
import { ConnectionDialog } from './connection-dialog';
import { CostDialog } from './cost-dialog';
import { PasteDialog } from './paste-dialog';
import { QuestionForm } from './question-form';
import { RiskResult } from './risk-result';

interface TableRiskProps {
  urn: string;
  /** The finding's columns, where it is shown on one. */
  measurable?: Finding['measurable'];
}

/** Measures a table where its data lives. It shows nothing for what cannot be queried. */
export function TableRisk({ urn, measurable }: TableRiskProps): ReactNode {
  const { catalogId } = useCatalog();
  const { data, error } = useQuery(useTRPC().warehouse.table.queryOptions({ catalogId, urn }));
  if (error && measurable) return <Notice tone="medium">Not measured. {explainError(error)}</Notice>;
  if (!data || data.table.columns.length === 0) return null;
  return <RiskPanel state={data} measurable={measurable} />;
}

function RiskPanel({ state, measurable }: Omit<TableRiskProps, 'urn'> & { state: TableState }): ReactNode {
  const { table, connection, measured, ownRisk, failed, billsByBytes } = state;
  const { catalogId } = useCatalog();
  // Whoever compared fixes comes back for them.
  const [isOpen, setIsOpen] = useState(Boolean(measured?.comparison ?? measured?.outdatedTarget));
  const [dialog, setDialog] = useState<'connect' | 'paste' | 'cost' | null>(null);
  const [question, setQuestion] = useState<Question>(
    () =>
      (failed ?? measured)?.question ??
      measurable ?? {
        columns: table.columns.filter(({ family }) => family).map(({ name }) => name),
        person: table.person,
      },
  );
  const { run, cancel } = useCancellable();
  const measure = useMutation({
    mutationFn: () =>
      run((signal) => api.warehouse.measure.mutate({ catalogId, urn: table.urn, question }, { signal })),
    onSuccess: () => setIsOpen(true),
  });
  const risk = measured?.risk;
  const otherTable = measured?.isOtherTable && measured.question.table;
  const isReady = question.columns.length > 0;
  const hint = isReady
    ? `One query groups the table by ${listOf(question.columns)}, and returns only counts.`
    : 'Choose the columns that an outsider may know.';
  const start = (): void => {
    if (!isReady) setIsOpen(true);
    else if (!connection) setDialog('paste');
    else if (billsByBytes) setDialog('cost');
    else measure.mutate();
  };

  return (
    <section aria-label="Re-identification risk" className={BOX_CLASS}>
      <div className="flex h-11 items-center gap-2 pr-2 pl-3">
        <DisclosureButton isOpen={isOpen} onToggle={setIsOpen}>
          <span className="shrink-0 font-semibold">Re-identification risk</span>
          {ownRisk ? (
            <VerdictChip verdict={ownRisk.verdict} />
          ) : (
            <Chip tone={measurable ? 'medium' : 'neutral'}>Not measured</Chip>
          )}
          <span className="truncate text-muted">{ownRisk ? describeRisk(ownRisk) : hint}</span>
        </DisclosureButton>
        {measure.isPending && <Button onClick={cancel}>Cancel</Button>}
        {!connection && state.form && (
          <Button needs="administer" onClick={() => setDialog('connect')}>
            <Plug /> Connect {platformName(table.platform)}
          </Button>
        )}
        <Button
          needs="approve"
          look={measurable && !risk ? 'primary' : 'plain'}
          className="min-w-44"
          disabled={measure.isPending}
          onClick={start}
        >
          {connection ? <Ruler /> : <ClipboardPaste />}
          {measure.isPending ? 'Counting…' : `Measure${risk ? ' again' : ''}${connection ? '' : ' by hand'}`}
        </Button>
      </div>
      {failed && (
        <div className="p-1.5">
          <Notice tone="critical">
            <strong className="font-semibold">{risk ? 'Not measured again.' : 'Not measured.'}</strong>{' '}
            {failed.error}
          </Notice>
        </div>
      )}
      {otherTable && (
        <div className="p-1.5">
          <Notice tone="medium">
            The last measurement counted {otherTable}, which is another table. It changes no finding about{' '}
            {table.title}.
          </Notice>
        </div>
      )}
      {ownRisk && !otherTable && measurable && !settles(ownRisk, measurable) && (
        <div className="p-1.5">
          <Notice tone="medium">
            That measurement used different columns, so it does not change this finding. Measure by{' '}
            {listOf(measurable.columns, 8)}
            {measurable.person && `, with ${measurable.person} as the person`}
            {measurable.sensitive && `, with ${measurable.sensitive} as the sensitive column`}.
          </Notice>
        </div>
      )}
      {isOpen && measured?.risk && (
        <RiskResult
          table={table}
          measurement={measured}
          risk={measured.risk}
          isConnected={connection !== null}
          billsByBytes={billsByBytes}
        />
      )}
      {isOpen && (
        <QuestionForm table={table} question={question} onChange={setQuestion}>
          <span className="text-muted">
            {connection ?? `No ${platformName(table.platform)} warehouse is connected.`}
          </span>
          {connection && (
            <>
              <Button look="ghost" needs="administer" onClick={() => setDialog('connect')}>
                Change
              </Button>
              <Button look="ghost" disabled={!isReady} onClick={() => setDialog('paste')}>
                Show the query
              </Button>
            </>
          )}
        </QuestionForm>
      )}
      {dialog === 'connect' && state.form && (
        <ConnectionDialog state={state} form={state.form} onClose={() => setDialog(null)} />
      )}
      {dialog === 'cost' && (
        <CostDialog
          action="Measure"
          urn={table.urn}
          question={question}
          onConfirm={() => measure.mutate()}
          onClose={() => setDialog(null)}
        />
      )}
      {dialog === 'paste' && (
        <PasteDialog
          table={table}
          question={question}
          onMeasured={() => setIsOpen(true)}
          onClose={() => setDialog(null)}
        />
      )}
    </section>
  );
}
