import { useMutation, useQuery } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { Button } from '@/components/shared/ui/button';
import { Notice } from '@/components/shared/ui/notice';
import { Section } from '@/components/shared/ui/section';
import { Loaded } from '@/components/shared/ui/states';
import { useMay, useSession } from '@/components/shared/use-session';
import { Choice, Choices } from '@/components/team/choice';
import { MAIL_TOPICS, type MailTopic } from '@/engine/base/mail-topics';
import { capitalize } from '@/engine/base/prose';

const MEANINGS: Record<MailTopic, string> = {
  assignments: 'Findings are assigned to you. Those that come together make one email.',
  mentions: 'Somebody mentions you in a comment.',
  digest:
    'Your findings that are overdue or due soon, and for an admin the overdue ones with no assignee. There is none when nothing is due.',
  alerts: 'An exception of yours is about to lapse. Admins also hear when a scheduled scan fails.',
};

export function PreferencesSection(): ReactNode {
  const trpc = useTRPC();
  const { person } = useSession();
  const isAdmin = useMay('administer');
  const query = useQuery(trpc.mail.preferences.queryOptions());
  // A box changes as it is clicked, and the requests follow one another in that order.
  const [chosen, setChosen] = useState<MailTopic[] | null>(null);
  const save = useMutation(
    trpc.mail.mute.mutationOptions({ scope: { id: 'mute' }, onError: () => setChosen(null) }),
  );
  const muted = chosen ?? query.data?.muted ?? [];
  const mute = (topics: MailTopic[]): void => {
    setChosen(topics);
    save.mutate({ muted: topics });
  };
  const isAllOff = muted.length === MAIL_TOPICS.length;
  const switchAll = (
    <Button look="ghost" onClick={() => mute(isAllOff ? [] : [...MAIL_TOPICS])}>
      Switch all {isAllOff ? 'on' : 'off'}
    </Button>
  );

  return (
    <Section title="Your email" aside={query.data && switchAll}>
      <Loaded query={query}>
        {({ hasMailServer }) => (
          <div className="space-y-2">
            {!hasMailServer && !isAdmin && (
              <Notice>No email is sent until an admin sets up a mail server.</Notice>
            )}
            <Choices legend={`What goes to ${person?.email}`}>
              {MAIL_TOPICS.map((topic) => (
                <Choice
                  key={topic}
                  type="checkbox"
                  label={capitalize(topic)}
                  meaning={MEANINGS[topic]}
                  checked={!muted.includes(topic)}
                  onChange={({ target }) =>
                    mute(target.checked ? muted.filter((one) => one !== topic) : [...muted, topic])
                  }
                />
              ))}
            </Choices>
          </div>
        )}
      </Loaded>
    </Section>
  );
}
