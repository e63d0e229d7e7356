import { Pencil } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { AssetLink } from '@/components/shared/asset-link';
import { IconButton } from '@/components/shared/ui/button';
import { CappedList } from '@/components/shared/ui/capped';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { Notice } from '@/components/shared/ui/notice';
import { count, listOf } from '@/engine/base/prose';
import { indexByUrn } from '@/engine/catalog/place-name';
import type { ActivityRecord, ProcessingRecord } from '@/engine/record/record-schema';
import { ACTIVITY_FIELDS } from '@/engine/record/wording';
import { FieldList } from './field-list';

const MAX_TABLES = 10;

interface ActivityCardProps {
  activity: ActivityRecord;
  record: ProcessingRecord;
  onEdit(): void;
}

export function ActivityCard({ activity, record, onEdit }: ActivityCardProps): ReactNode {
  const { name, openPoints, tables } = activity;
  const [showsTables, setShowsTables] = useState(false);
  const fields = ACTIVITY_FIELDS.filter(
    ({ isOptional, valuesOf }) => !isOptional || valuesOf(activity).length > 0,
  );
  return (
    <article aria-label={name} className="space-y-3 rounded-lg border p-4">
      <div className="flex items-center gap-2">
        <h3 className="wrap-anywhere mr-auto font-semibold text-[15px]">{name}</h3>
        <IconButton label={`Edit ${name}`} needs="approve" onClick={onEdit}>
          <Pencil />
        </IconButton>
      </div>
      <FieldList fields={fields} owner={activity} />
      {openPoints.length > 0 && (
        <Notice tone="medium">
          <ul aria-label="Open points" className="wrap-anywhere space-y-1">
            {openPoints.map((point) => (
              <li key={point}>{point}</li>
            ))}
          </ul>
        </Notice>
      )}
      {tables.length > 0 && (
        <DisclosureButton isOpen={showsTables} onToggle={setShowsTables} className="h-6">
          {count(tables.length, 'table')}
        </DisclosureButton>
      )}
      {showsTables && <TableList record={record} urns={tables} />}
    </article>
  );
}

export function TableList({
  record,
  urns,
}: {
  record: ProcessingRecord;
  urns: readonly string[];
}): ReactNode {
  const [assets, wanted] = [indexByUrn(record.assets), new Set(urns)];
  return (
    <CappedList items={record.tables.filter(({ asset }) => wanted.has(asset))} max={MAX_TABLES}>
      {({ asset, columns }) => {
        const summary = assets.get(asset);
        return (
          <li key={asset} className="flex flex-wrap items-center gap-x-3 px-3 py-2">
            <div className="w-80 max-w-full">{summary && <AssetLink asset={summary} />}</div>
            <span className="wrap-anywhere min-w-48 flex-1 text-muted">
              {listOf(
                columns.map(({ name }) => name),
                5,
              )}
            </span>
          </li>
        );
      }}
    </CappedList>
  );
}
