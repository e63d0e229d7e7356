'use client';

import { useQuery } from '@tanstack/react-query';
import { type ReactNode, useState, useSyncExternalStore } from 'react';
import { SIGN_IN_ROUTE } from '@/components/shared/routes';
import { ButtonLink } from '@/components/shared/ui/button';
import { Field } from '@/components/shared/ui/field';
import { Loading } from '@/components/shared/ui/states';
import { ROLE_DESCRIPTIONS } from '@/components/team/descriptions';
import type { Offer } from '@/server/auth/join';
import { AuthCard, ProviderChoice, SignInForm, useSignIn } from './auth-card';
import { postAuth } from './auth-request';
import { NewPasswordField } from './new-password-field';

function onHashChange(notify: () => void): () => void {
  addEventListener('hashchange', notify);
  return () => removeEventListener('hashchange', notify);
}

export function JoinPage(): ReactNode {
  const secret = useSyncExternalStore(
    onHashChange,
    () => location.hash.slice(1),
    () => null,
  );
  const offer = useQuery({
    queryKey: ['offer', secret],
    queryFn: () => postAuth<Offer>('offer', { secret }),
    enabled: secret !== null,
    staleTime: 'static',
  });
  if (offer.data && secret) return <JoinForm key={secret} secret={secret} offer={offer.data} />;
  if (!offer.error)
    return (
      <AuthCard title="Checking your link">
        <Loading />
      </AuthCard>
    );
  return (
    <AuthCard
      title="This link does not work"
      subtitle={`${offer.error.message} An admin can make a new one.`}
    >
      <ButtonLink href={SIGN_IN_ROUTE}>Go to sign-in</ButtonLink>
    </AuthCard>
  );
}

function headingOf({ email, role, isMember }: Offer): { title: string; subtitle: string; action: string } {
  if (isMember || !role)
    return {
      title: 'Choose a new password',
      subtitle: `${role ? `You will be an ${role}. ` : ''}Your other sessions will end.`,
      action: 'Set the password',
    };
  if (email)
    return {
      title: 'Join the team',
      subtitle: `Your role is ${role}. ${ROLE_DESCRIPTIONS[role]}`,
      action: 'Join',
    };
  return {
    title: 'Become the first admin',
    subtitle: 'You can then invite the others. Nobody can sign up by themselves.',
    action: 'Create the account',
  };
}

function JoinForm({ secret, offer }: { secret: string; offer: Offer }): ReactNode {
  const [name, setName] = useState('');
  const [email, setEmail] = useState(offer.email ?? '');
  const [password, setPassword] = useState('');
  const signIn = useSignIn('join', '/');
  const { action, ...heading } = headingOf(offer);
  return (
    <AuthCard {...heading}>
      {offer.email && !offer.isMember && <ProviderChoice next="/" />}
      <SignInForm signIn={signIn} action={action} body={{ secret, email, password, name: name || undefined }}>
        {!offer.isMember && (
          <Field required label="Name" autoComplete="name" value={name} onChange={setName} />
        )}
        <Field
          required
          label="Email"
          type="email"
          autoComplete="username"
          readOnly={offer.email !== null}
          value={email}
          onChange={setEmail}
        />
        <NewPasswordField label="Password" value={password} onChange={setPassword} />
      </SignInForm>
    </AuthCard>
  );
}
