'use client';

import { useQuery } from '@tanstack/react-query';
import { ChevronsUpDown, Download, UserX } from 'lucide-react';
import { parseAsString, useQueryStates } from 'nuqs';
import type { ReactNode } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { AssetLink } from '@/components/shared/asset-link';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { Button, ButtonLink } from '@/components/shared/ui/button';
import { downloadFile } from '@/components/shared/ui/download';
import { Picker } from '@/components/shared/ui/picker';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import { fileName } from '@/engine/base/untrusted-text';
import type { Place } from '@/engine/catalog/place';
import { subjectScript } from '@/engine/reports/subject-script';
import type { SubjectView } from '@/engine/reports/views/subject-view';
import { ChooseStart } from './choose-start';
import { PlanBody } from './plan-body';

const TITLE = 'Find a person';
const SCRIPTS = [
  { kind: 'select', name: 'access', label: 'Access SQL' },
  { kind: 'delete', name: 'erasure', label: 'Erasure SQL' },
] as const;

export function SubjectPage(): ReactNode {
  const [{ asset, column }, update] = useQueryStates(
    { asset: parseAsString, column: parseAsString },
    { history: 'push' },
  );
  if (asset !== null) return <Plan start={{ asset, column }} onChoose={(name) => update({ column: name })} />;
  return (
    <>
      <PageBar title={TITLE} />
      <PageBody>
        <ChooseStart onChoose={update} />
      </PageBody>
    </>
  );
}

function Plan({ start, onChoose }: { start: Place; onChoose(column: string): void }): ReactNode {
  const { catalogId, routes } = useCatalog();
  const query = useQuery(useTRPC().privacy.subject.queryOptions({ catalogId, ...start }));
  const view = query.data;
  return (
    <>
      <PageBar title={TITLE} actions={view && <ScriptButtons view={view} />} />
      <div className="flex shrink-0 flex-wrap items-center gap-x-3 gap-y-2 border-b bg-canvas px-5 py-2.5">
        {view && (
          <div className="max-w-72">
            <AssetLink asset={view.table} />
          </div>
        )}
        {view && view.choices.length > 0 && (
          <Picker
            label="Identified by"
            options={view.choices.map((name) => ({ value: name, label: name }))}
            chosen={view.column === null ? [] : [view.column]}
            onPick={onChoose}
          >
            <Button className="max-w-72">
              <span className="font-normal text-muted">Identified by</span>
              <span className="truncate">{view.column}</span>
              <ChevronsUpDown className="text-muted" />
            </Button>
          </Picker>
        )}
        <ButtonLink look="ghost" href={routes.subject()}>
          Choose another table
        </ButtonLink>
      </div>
      <PageBody>
        <Loaded query={query}>
          {(loaded) =>
            loaded.plan ? (
              <PlanBody plan={loaded.plan} />
            ) : (
              <EmptyState icon={UserX} title="A search cannot start here">
                {loaded.refusal}
              </EmptyState>
            )
          }
        </Loaded>
      </PageBody>
    </>
  );
}

function ScriptButtons({ view: { plan, table, column } }: { view: SubjectView }): ReactNode {
  if (!plan) return null;
  return SCRIPTS.map(({ kind, name, label }) => (
    <Button
      key={kind}
      disabled={plan.tables.every((one) => one[kind] === null)}
      onClick={() =>
        downloadFile(fileName([name, table.name, column ?? ''], 'sql'), subjectScript(plan, kind))
      }
    >
      <Download /> {label}
    </Button>
  ));
}
