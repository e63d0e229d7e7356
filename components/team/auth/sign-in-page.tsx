'use client';

import { redirect, useSearchParams } from 'next/navigation';
import { type ReactNode, useState } from 'react';
import { Field } from '@/components/shared/ui/field';
import { Notice } from '@/components/shared/ui/notice';
import { useSession } from '@/components/shared/use-session';
import { localPath } from '@/engine/base/local-path';
import { AuthCard, ProviderChoice, SignInForm, useSignIn } from './auth-card';

const UNVERIFIED =
  'Your sign-in provider has not verified your email address. Verify it there, or use a password.';

/** Only these are shown, since anybody can put words in an address. */
const PROVIDER_ERRORS = new Map([
  ['not_invited', 'That account has no invitation. Ask an admin to invite its email address.'],
  ['email_not_verified', UNVERIFIED],
  ['account_not_linked', UNVERIFIED],
  ['email_not_found', 'The provider did not give your email address.'],
  ['access_denied', 'The provider did not let you in.'],
]);
const PROVIDER_FAILED = "Signing in with the provider failed. Try again; the console's log says more.";

export function SignInPage(): ReactNode {
  const parameters = useSearchParams();
  const next = localPath(parameters.get('next'));
  const failure = parameters.get('error');
  const [email, setEmail] = useState('');
  const [password, setPassword] = useState('');
  const signIn = useSignIn('sign-in', next);
  if (useSession().person) redirect(next);

  return (
    <AuthCard title="Sign in">
      {failure && signIn.isIdle && (
        <Notice tone="critical">{PROVIDER_ERRORS.get(failure) ?? PROVIDER_FAILED}</Notice>
      )}
      <ProviderChoice next={next} />
      <SignInForm signIn={signIn} body={{ email, password }} action="Sign in">
        <Field
          required
          label="Email"
          type="email"
          autoComplete="username"
          value={email}
          onChange={setEmail}
        />
        <Field
          required
          label="Password"
          type="password"
          autoComplete="current-password"
          value={password}
          onChange={setPassword}
        />
      </SignInForm>
      <p className="text-muted text-xs">No account or password? Ask an admin for a link.</p>
    </AuthCard>
  );
}
