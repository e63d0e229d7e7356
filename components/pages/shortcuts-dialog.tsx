import type { ReactNode } from 'react';
import { Button } from '@/components/shared/ui/button';
import { Key } from '@/components/shared/ui/chip';
import { Dialog } from '@/components/shared/ui/dialog';
import { useSession } from '@/components/shared/use-session';

const SHORTCUTS = [
  ['J', 'Next finding'],
  ['K', 'Previous finding'],
  ['Enter', 'Open the finding'],
  ['U', 'Back to the inbox'],
  ['X', 'Select the finding'],
  ['D', 'Dismiss, with a reason'],
  ['A', 'Accept into the backlog'],
  ['R', 'Reopen'],
  ['I', 'Assign to me, or unassign'],
  ['/', 'Search the inbox'],
  ['Ctrl K', 'Find an asset or a column'],
] as const;
const TEAM_SHORTCUTS = [['C', 'Write a comment']] as const;

export function ShortcutsDialog({ onClose }: { onClose(): void }): ReactNode {
  const { hasSignIn } = useSession();
  return (
    <Dialog
      title="Keyboard shortcuts"
      description="The keys for findings work in the inbox and on a finding's page."
      onClose={onClose}
    >
      <dl className="grid md:grid-cols-2 gap-x-8 gap-y-2.5">
        {[...SHORTCUTS, ...(hasSignIn ? TEAM_SHORTCUTS : [])].map(([key, action]) => (
          <div key={key} className="flex justify-between">
            <dt>{action}</dt>
            <dd>
              <Key>{key}</Key>
            </dd>
          </div>
        ))}
      </dl>
      <div className="mt-5 text-right">
        <Button onClick={onClose}>Close</Button>
      </div>
    </Dialog>
  );
}
