import type { ReactNode } from 'react';
import { INPUT_CLASS } from '@/components/shared/ui/field';
import { useAssignees } from '@/components/team/assignee';

interface MemberSelectProps {
  label: string;
  /** An address, or empty. */
  value: string;
  /** What to call the empty choice. */
  none: string;
  onChange(value: string): void;
}

/** Offers those who can act on this catalog's findings, and says so if the chosen one no longer can. */
export function MemberSelect({ label, value, none, onChange }: MemberSelectProps): ReactNode {
  const members = useAssignees().flatMap(({ name, email }) => (email ? { name, email } : []));
  const isListed = value === '' || members.some(({ email }) => email === value);
  return (
    <div className="min-w-0 space-y-1">
      <select
        aria-label={label}
        className={INPUT_CLASS}
        value={value}
        onChange={({ target }) => onChange(target.value)}
      >
        <option value="">{none}</option>
        {!isListed && <option>{value}</option>}
        {members.map(({ name, email }) => (
          <option key={email} value={email}>
            {name} ({email})
          </option>
        ))}
      </select>
      {!isListed && members.length > 0 && (
        <p className="text-medium text-xs">
          Skipped, since this is not an approver or admin who can see the catalog.
        </p>
      )}
    </div>
  );
}
