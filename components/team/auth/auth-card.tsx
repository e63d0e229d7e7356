import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { INLINE_ERROR } from '@/components/shared/api/trpc';
import { Button } from '@/components/shared/ui/button';
import { ErrorNotice } from '@/components/shared/ui/notice';
import { useSession } from '@/components/shared/use-session';
import { postAuth } from './auth-request';

/** The frame of a page for somebody who is not signed in. */
export function AuthCard({
  title,
  subtitle,
  children,
}: {
  title: string;
  subtitle?: ReactNode;
  children?: ReactNode;
}): ReactNode {
  return (
    <main className="flex min-h-dvh flex-col items-center px-4 pt-[14vh] pb-10">
      <p className="mb-6 flex items-center gap-2.5 font-semibold text-lg">
        <span className="size-6 bg-[url(/icon.svg)] bg-contain" /> Lineament
      </p>
      <div className="w-full max-w-sm space-y-4 rounded-xl border bg-surface p-6 shadow-sm">
        <div>
          <h1 className="font-semibold text-base">{title}</h1>
          {subtitle && <p className="wrap-anywhere mt-1 text-muted">{subtitle}</p>}
        </div>
        {children}
      </div>
    </main>
  );
}

/** Signs in by a route, then loads the page anew, so that nothing of the last person's stays in memory. */
export function useSignIn(route: string, next: string): UseMutationResult<void, Error, object> {
  return useMutation({
    mutationFn: (body: object) => postAuth(route, body),
    onSuccess: () => location.assign(next),
    ...INLINE_ERROR,
  });
}

export function SignInForm({
  signIn,
  body,
  action,
  children,
}: {
  signIn: ReturnType<typeof useSignIn>;
  body: object;
  action: string;
  children: ReactNode;
}): ReactNode {
  return (
    // `post`, so that a form sent before its script has loaded puts no password in the address.
    <form
      method="post"
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        signIn.mutate(body);
      }}
    >
      {children}
      <ErrorNotice error={signIn.error} />
      <Button
        type="submit"
        look="primary"
        className="h-8 w-full"
        disabled={signIn.isPending || signIn.isSuccess}
      >
        {action}
      </Button>
    </form>
  );
}

export function ProviderChoice({ next }: { next: string }): ReactNode {
  const { provider } = useSession();
  const start = useMutation({
    mutationFn: () => postAuth<{ url: string }>('oidc', { next }),
    onSuccess: ({ url }) => location.assign(url),
    ...INLINE_ERROR,
  });
  if (!provider) return null;
  return (
    <>
      <Button className="h-8 w-full" disabled={start.isPending} onClick={() => start.mutate()}>
        Continue with {provider}
      </Button>
      <ErrorNotice error={start.error} />
      <p className="flex items-center gap-3 text-muted text-xs before:flex-1 before:border-t after:flex-1 after:border-t">
        or
      </p>
    </>
  );
}
