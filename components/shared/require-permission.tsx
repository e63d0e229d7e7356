import { Lock } from 'lucide-react';
import type { ReactNode } from 'react';
import { MIN_ROLE, type Permission } from '@/engine/base/permissions';
import { useMay } from './use-session';

/** Shows its children, or else which role they need. `what` starts the sentence: "Approving a contract". */
export function RequirePermission({
  permission,
  what,
  children,
}: {
  permission: Permission;
  what: string;
  children?: ReactNode;
}): ReactNode {
  if (useMay(permission)) return children;
  return (
    <p className="flex items-center gap-2.5 rounded-lg bg-hover px-3 py-2 text-muted">
      <Lock /> {what} needs the {MIN_ROLE[permission]} role.
    </p>
  );
}
