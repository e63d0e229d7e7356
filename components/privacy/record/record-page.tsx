'use client';

import { useQuery } from '@tanstack/react-query';
import { Plus } from 'lucide-react';
import Link from 'next/link';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { useCatalog } from '@/components/shared/catalog-context';
import { PageBar, PageBody } from '@/components/shared/page';
import { Button } from '@/components/shared/ui/button';
import { CappedList } from '@/components/shared/ui/capped';
import { Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { RECORD_FIELDS, recordHeadline } from '@/engine/record/wording';
import { describeGaps } from '@/engine/reports/record/record-document';
import type { RecordView } from '@/server/core/record/record';
import { ActivityCard } from './activity-card';
import { ActivityDialog, type ActivityEdit } from './activity-dialog';
import { ExportMenu } from './export-menu';
import { FieldList } from './field-list';
import { SignOffPanel } from './sign-off-panel';
import { UnrecordedList } from './unrecorded-list';

const MAX_GAPS = 10;

export function RecordPage(): ReactNode {
  const { catalogId } = useCatalog();
  const query = useQuery(useTRPC().privacy.record.queryOptions({ catalogId }));
  const [editing, setEditing] = useState<ActivityEdit | null>(null);
  const view = query.data;
  const actions = (
    <>
      {view && (
        <ExportMenu
          label="Export"
          hasFides
          load={() => ({
            record: view.record,
            signOff: view.signOffs[0],
            ...(view.signOffs[0] && { changes: view.changes }),
          })}
        />
      )}
      <Button look="primary" needs="approve" onClick={() => setEditing({ saved: null })}>
        <Plus /> New activity
      </Button>
    </>
  );
  return (
    <>
      <PageBar title="Processing record" actions={actions} />
      <PageBody>
        <Loaded query={query}>{(loaded) => <Record view={loaded} onEdit={setEditing} />}</Loaded>
      </PageBody>
      {editing && <ActivityDialog {...editing} onClose={() => setEditing(null)} />}
    </>
  );
}

function Record({ view, onEdit }: { view: RecordView; onEdit(edit: ActivityEdit): void }): ReactNode {
  const { routes } = useCatalog();
  const { record, declared, signOffs } = view;
  const gaps = describeGaps(record);
  const editController = (
    <Link href={routes.policy} className="text-accent underline underline-offset-2">
      Edit in the policy
    </Link>
  );
  return (
    <div className="mx-auto max-w-5xl space-y-6 p-6">
      <div className="space-y-1.5">
        <h2 className="font-semibold text-xl tracking-tight">{recordHeadline(record)}</h2>
        <p className="text-muted">
          This is the record that Article 30 of the GDPR asks for. You say what each activity is for and where
          it happens. Lineage fills in the data, the people, the recipients and the transfers.
        </p>
      </div>
      {declared.length + signOffs.length > 0 && <SignOffPanel view={view} />}
      {record.unrecorded.length > 0 && <UnrecordedList view={view} onEdit={onEdit} />}
      {declared.length > 0 && (
        <Section title="Activities">
          <div className="space-y-3">
            {record.activities.map((activity, at) => (
              <ActivityCard
                key={activity.name}
                {...{ activity, record }}
                onEdit={() => onEdit({ saved: declared[at] ?? null })}
              />
            ))}
          </div>
        </Section>
      )}
      <Section title="Your organisation" aside={editController}>
        <div className="rounded-lg border p-4">
          <FieldList fields={RECORD_FIELDS} owner={record} />
        </div>
      </Section>
      {gaps.length > 0 && (
        <Section title="Not checked">
          <CappedList items={gaps} max={MAX_GAPS}>
            {(gap) => (
              <li key={gap} className="wrap-anywhere px-3 py-2">
                {gap}
              </li>
            )}
          </CappedList>
        </Section>
      )}
    </div>
  );
}
