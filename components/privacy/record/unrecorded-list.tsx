import { ChevronsUpDown } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '@/components/shared/ui/button';
import { CappedList } from '@/components/shared/ui/capped';
import { DisclosureButton } from '@/components/shared/ui/disclosure-button';
import { Picker } from '@/components/shared/ui/picker';
import { Section } from '@/components/shared/ui/section';
import { count } from '@/engine/base/prose';
import { groupUnrecorded, type TableGroup } from '@/engine/record/group-unrecorded';
import type { RecordView } from '@/server/core/record/record';
import { TableList } from './activity-card';
import type { ActivityEdit } from './activity-dialog';

const MAX_GROUPS = 8;

interface ListProps {
  view: RecordView;
  onEdit(edit: ActivityEdit): void;
}

export function UnrecordedList(props: ListProps): ReactNode {
  return (
    <Section title="Personal data in no activity">
      <CappedList label="Places in no activity" items={groupUnrecorded(props.view.record)} max={MAX_GROUPS}>
        {(group) => <GroupRow key={group.title} group={group} {...props} />}
      </CappedList>
    </Section>
  );
}

function GroupRow({
  group: { title, urns, places },
  view,
  onEdit,
}: ListProps & { group: TableGroup }): ReactNode {
  const [isOpen, setIsOpen] = useState(false);
  const options = [
    ...view.declared.map(({ name }, at) => ({ value: String(at), label: name })),
    { value: 'new', label: 'A new activity' },
  ];
  return (
    <li>
      <div className="flex min-h-11 gap-x-3 px-3 max-sm:flex-col max-sm:pb-2 sm:items-center">
        <DisclosureButton isOpen={isOpen} onToggle={setIsOpen}>
          <span className="wrap-anywhere py-2 font-medium">{title}</span>
          <span className="shrink-0 text-muted">{count(urns.length, 'table')}</span>
        </DisclosureButton>
        <Picker
          label="Activity"
          options={options}
          chosen={[]}
          onPick={(at) => onEdit({ saved: view.declared[Number(at)] ?? null, added: places })}
        >
          <Button needs="approve" aria-label={`Add to an activity: ${title}`}>
            Add to an activity <ChevronsUpDown className="text-muted" />
          </Button>
        </Picker>
      </div>
      {isOpen && (
        <div className="px-3 pb-3">
          <TableList record={view.record} urns={urns} />
        </div>
      )}
    </li>
  );
}
