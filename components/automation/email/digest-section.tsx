import { useMutation, useQuery } from '@tanstack/react-query';
import { CalendarClock } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { describeCron, formatRun } from '@/components/automation/cadence';
import { SettingRow } from '@/components/automation/setting-row';
import { TimingDialog } from '@/components/automation/timing-dialog';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { Button } from '@/components/shared/ui/button';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import type { Timing } from '@/server/automation/schedule/next-runs';

export function DigestSection(): ReactNode {
  const trpc = useTRPC();
  const [isEditing, setIsEditing] = useState(false);
  const query = useQuery(trpc.mail.digest.queryOptions());
  const set = useMutation(trpc.mail.setDigest.mutationOptions());
  return (
    <Section title="Digest">
      <Loaded query={query}>
        {(digest) => (
          <div className={BOX_CLASS}>
            <SettingRow
              icon={CalendarClock}
              isOn={digest !== null}
              title={digest ? `Sent ${describeCron(digest.cron)} (${digest.timeZone})` : 'The digest is off'}
              lines={[
                digest
                  ? `Next: ${formatRun(digest.nextRunAt, digest.timeZone)}, to each person who has something due.`
                  : 'Nobody is reminded of what is due.',
              ]}
            >
              {digest && (
                <Button look="ghost" disabled={set.isPending} onClick={() => set.mutate({ timing: null })}>
                  Switch off
                </Button>
              )}
              <Button onClick={() => setIsEditing(true)}>{digest ? 'Change the time' : 'Switch on'}</Button>
            </SettingRow>
            {isEditing && <DigestDialog timing={digest} onClose={() => setIsEditing(false)} />}
          </div>
        )}
      </Loaded>
    </Section>
  );
}

function DigestDialog({ timing, onClose }: { timing: Timing | null; onClose(): void }): ReactNode {
  const save = useMutation(useTRPC().mail.setDigest.mutationOptions({ ...INLINE_ERROR, onSuccess: onClose }));
  return (
    <TimingDialog
      isAtMostDaily
      title="Send a digest of what is due"
      description="Each person gets one email of their findings that are overdue or due soon, from all their catalogs."
      noun="digests"
      timing={timing}
      saving={save}
      onSave={(next) => save.mutate({ timing: next })}
      onClose={onClose}
    />
  );
}
