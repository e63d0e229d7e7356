'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import { Copy, KeyRound, Plus } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCatalogs } from '@/components/catalogs/use-catalogs';
import { INLINE_ERROR, useTRPC } from '@/components/shared/api/trpc';
import { PageBar, PageBody } from '@/components/shared/page';
import { Button, IconButton } from '@/components/shared/ui/button';
import { Chip } from '@/components/shared/ui/chip';
import { useCopy } from '@/components/shared/ui/copy-button';
import { FormDialog } from '@/components/shared/ui/dialog';
import { BOX_CLASS, Section } from '@/components/shared/ui/section';
import { EmptyState, Loaded } from '@/components/shared/ui/states';
import { formatDay, TimeAgo } from '@/components/shared/ui/time';
import { useMay, useSession } from '@/components/shared/use-session';
import type { TokenView } from '@/server/auth/tokens/manage-tokens';
import { NoSignIn } from './no-sign-in';
import { TokenDialog } from './token-dialog';

export function TokensPage(): ReactNode {
  const { hasSignIn } = useSession();
  const [isCreating, setIsCreating] = useState(false);
  const create = (
    <Button look="primary" onClick={() => setIsCreating(true)}>
      <Plus /> New token
    </Button>
  );
  return (
    <>
      <PageBar title="API tokens" actions={hasSignIn && create} />
      <PageBody>{hasSignIn ? <Tokens /> : <NoSignIn />}</PageBody>
      {isCreating && <TokenDialog onClose={() => setIsCreating(false)} />}
    </>
  );
}

function Tokens(): ReactNode {
  const isAdmin = useMay('administer');
  const query = useQuery(useTRPC().tokens.list.queryOptions());
  return (
    <Loaded query={query}>
      {(tokens) => (
        <div className="mx-auto max-w-4xl space-y-8 p-6">
          {tokens.length === 0 ? (
            <EmptyState icon={KeyRound} title="No tokens yet">
              A token lets CI check pull requests against this console's policy, and skip the findings that
              were dismissed here.
            </EmptyState>
          ) : (
            <Section title={isAdmin ? "Everybody's tokens" : 'Your tokens'}>
              <ul aria-label="Tokens" className={BOX_CLASS}>
                {tokens.map((token) => (
                  <TokenRow key={token.id} token={token} />
                ))}
              </ul>
            </Section>
          )}
          <PolicyAddresses />
        </div>
      )}
    </Loaded>
  );
}

function TokenRow({ token }: { token: TokenView }): ReactNode {
  const { id, name, ending, scopes, owner, expiresAt, lastUsedAt } = token;
  const [isRevoking, setIsRevoking] = useState(false);
  const revoke = useMutation(useTRPC().tokens.revoke.mutationOptions(INLINE_ERROR));
  const hasExpired = expiresAt !== null && Date.parse(expiresAt) <= Date.now();
  return (
    <li className="flex items-center gap-3 px-3 py-2">
      <div className="grid min-w-0 flex-1">
        <p className="flex min-w-0 items-center gap-2">
          <span className="truncate font-medium">{name}</span>
          <span className="font-mono text-muted text-xs">…{ending}</span>
          {hasExpired && <Chip tone="critical">Expired</Chip>}
        </p>
        <p className="truncate text-muted text-xs">
          {owner} ·{' '}
          {lastUsedAt ? (
            <>
              last used <TimeAgo at={lastUsedAt} />
            </>
          ) : (
            'never used'
          )}{' '}
          · {expiresAt ? `${hasExpired ? 'expired' : 'expires'} ${formatDay(expiresAt)}` : 'does not expire'}
        </p>
      </div>
      <div className="flex gap-1">
        {scopes.map((scope) => (
          <Chip key={scope}>{scope}</Chip>
        ))}
      </div>
      <Button aria-label={`Revoke ${name}`} onClick={() => setIsRevoking(true)}>
        Revoke
      </Button>
      {isRevoking && (
        <FormDialog
          title={`Revoke "${name}"?`}
          description="Any script or CI job that uses this token will lose access at once."
          onClose={() => setIsRevoking(false)}
          onSubmit={() => revoke.mutate({ id })}
          error={revoke.error}
          submitLabel="Revoke"
          isDangerous
          isDisabled={revoke.isPending}
        />
      )}
    </li>
  );
}

function PolicyAddresses(): ReactNode {
  const catalogs = useCatalogs().data;
  const copy = useCopy();
  if (!catalogs?.length) return null;
  return (
    <Section title="The policy in CI">
      <p className="mb-3 text-muted">
        Put a token in <code>LINEAMENT_TOKEN</code>, then pass one of these flags to a command instead of a
        policy file.
      </p>
      <ul aria-label="Policy addresses" className={BOX_CLASS}>
        {catalogs.map(({ id, name }) => {
          const flag = `--policy ${location.origin}/api/catalogs/${id}/policy`;
          return (
            <li key={id} className="flex items-center gap-3 py-1.5 pr-1.5 pl-3">
              <span className="w-36 shrink-0 truncate font-medium">{name}</span>
              <code className="wrap-anywhere flex-1 text-xs">{flag}</code>
              <IconButton label={`Copy the flag for ${name}`} onClick={() => copy(flag, 'the flag')}>
                <Copy />
              </IconButton>
            </li>
          );
        })}
      </ul>
    </Section>
  );
}
