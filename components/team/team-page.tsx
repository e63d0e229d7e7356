'use client';

import { useInfiniteQuery, useMutation, useQuery } from '@tanstack/react-query';
import { UserPlus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useTRPC } from '@/components/shared/api/trpc';
import { PageBar, PageBody } from '@/components/shared/page';
import { trailRoute } from '@/components/shared/routes';
import { Button, ButtonLink } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { BOX_CLASS, Facts, Section } from '@/components/shared/ui/section';
import { Loaded, ShowMore } from '@/components/shared/ui/states';
import { formatTime, TimeAgo } from '@/components/shared/ui/time';
import { useMay, useSession } from '@/components/shared/use-session';
import { ROLES } from '@/engine/base/permissions';
import { capitalize, count } from '@/engine/base/prose';
import { TEAM_TRAIL } from '@/engine/reports/audit-labels';
import { ROLE_DESCRIPTIONS } from './descriptions';
import { InviteDialog } from './invite-dialog';
import { MemberRow } from './member-row';
import { NoSignIn } from './no-sign-in';

export function TeamPage(): ReactNode {
  const { hasSignIn } = useSession();
  const [isInviting, setIsInviting] = useState(false);
  const invite = (
    <Button look="primary" needs="administer" onClick={() => setIsInviting(true)}>
      <UserPlus /> Invite
    </Button>
  );
  return (
    <>
      <PageBar title="Team" actions={hasSignIn && invite} />
      <PageBody>{hasSignIn ? <Team /> : <NoSignIn />}</PageBody>
      {isInviting && <InviteDialog onClose={() => setIsInviting(false)} />}
    </>
  );
}

function Team(): ReactNode {
  const isAdmin = useMay('administer');
  const query = useQuery(useTRPC().team.members.queryOptions());
  return (
    <Loaded query={query}>
      {(members) => (
        <div className="mx-auto max-w-4xl space-y-8 p-6">
          <Section title="People" aside={count(members.length, 'person', 'people')}>
            <ul aria-label="People" className={BOX_CLASS}>
              {members.map((member) => (
                <MemberRow key={member.id} member={member} />
              ))}
            </ul>
          </Section>
          {isAdmin && <Invitations />}
          <Section title="Roles">
            <Facts facts={ROLES.map((role) => [capitalize(role), ROLE_DESCRIPTIONS[role]])} />
          </Section>
          {isAdmin && <TeamLog />}
        </div>
      )}
    </Loaded>
  );
}

function Invitations(): ReactNode {
  const { team } = useTRPC();
  const invitations = useQuery(team.invitations.queryOptions()).data;
  const withdraw = useMutation(team.withdraw.mutationOptions());
  if (!invitations?.length) return null;
  return (
    <Section title="Links not yet used">
      <ul aria-label="Links not yet used" className={BOX_CLASS}>
        {invitations.map(({ id, email, role, inviter, expiresAt }) => (
          <li key={id} className="flex items-center gap-3 px-3 py-2">
            <div className="grid min-w-0 flex-1">
              <p className="truncate font-medium">{email}</p>
              <p className="truncate text-muted text-xs">
                {inviter ? `Made by ${inviter}` : 'Printed by the server'}, good until {formatTime(expiresAt)}
              </p>
            </div>
            <Chip>{role ? `Invited as ${role}` : 'New password'}</Chip>
            <Button aria-label={`Withdraw the link for ${email}`} onClick={() => withdraw.mutate({ id })}>
              Withdraw
            </Button>
          </li>
        ))}
      </ul>
    </Section>
  );
}

function TeamLog(): ReactNode {
  const query = useInfiniteQuery(
    useTRPC().team.log.infiniteQueryOptions({}, { getNextPageParam: ({ nextCursor }) => nextCursor }),
  );
  return (
    <Section
      title="Changes to people and tokens"
      aside={<ButtonLink href={trailRoute(TEAM_TRAIL)}>Search or export</ButtonLink>}
    >
      <Loaded query={query}>
        {({ pages }) => (
          <ol aria-label="Changes to people and tokens" className={BOX_CLASS}>
            {pages
              .flatMap(({ lines }) => lines)
              .map(({ id, at, actor, summary }) => (
                <li key={id} className="flex items-baseline gap-3 px-3 py-2">
                  <p className="wrap-anywhere flex-1">{summary}</p>
                  <p className="wrap-anywhere max-w-2/5 text-right text-muted text-xs">
                    {actor} · <TimeAgo at={at} />
                  </p>
                </li>
              ))}
          </ol>
        )}
      </Loaded>
      <ShowMore query={query} />
    </Section>
  );
}
