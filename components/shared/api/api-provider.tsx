import { MutationCache, QueryCache, QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { type ReactNode, useState } from 'react';
import { type Notify, useNotify } from '@/components/shared/ui/toast';
import { SESSION_KEY } from '@/components/shared/use-session';
import { readAgain } from './read-again';
import {
  api,
  explainError,
  isConflict,
  isConnectionError,
  isForbidden,
  isSignedOut,
  TRPCProvider,
} from './trpc';
import { useDoubleClickGuard } from './use-double-click-guard';

function createQueryClient(notify: Notify): QueryClient {
  const recheckSession = (error: unknown): void => {
    if (isForbidden(error) || isSignedOut(error)) void client.invalidateQueries({ queryKey: SESSION_KEY });
  };
  const client: QueryClient = new QueryClient({
    defaultOptions: {
      // The console may be on this machine, so it is asked even while the browser believes that it is offline.
      queries: {
        staleTime: 10_000,
        networkMode: 'always',
        retry: (failures, error) => failures < 2 && isConnectionError(error),
      },
      mutations: { networkMode: 'always' },
    },
    queryCache: new QueryCache({ onError: recheckSession }),
    mutationCache: new MutationCache({
      onSuccess: () => readAgain(client),
      onError(error, _variables, _result, mutation) {
        recheckSession(error);
        if (isConflict(error)) void readAgain(client);
        if (!mutation.meta?.isErrorInline) notify({ text: explainError(error), isError: true });
      },
    }),
  });
  return client;
}

export function ApiProvider({ children }: { children: ReactNode }): ReactNode {
  const notify = useNotify();
  const [queryClient] = useState(() => createQueryClient(notify));
  useDoubleClickGuard(queryClient);
  return (
    <QueryClientProvider client={queryClient}>
      <TRPCProvider trpcClient={api} queryClient={queryClient}>
        {children}
      </TRPCProvider>
    </QueryClientProvider>
  );
}
