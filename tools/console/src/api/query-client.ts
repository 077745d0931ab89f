import { MutationCache, QueryCache, QueryClient } from '@tanstack/react-query';
import { ApiError } from '@toolyard/partner-client';
import { toast } from '../ui/toast.tsx';
import { explain } from './explain.ts';
import { onSessionChange, signOut } from './session.ts';

declare module '@tanstack/react-query' {
  interface Register {
    mutationMeta: {
      /** Its form shows the failure, so no toast does. */
      showsFailure?: boolean;
      /** It changes nothing else on the screen. */
      skipsRefetch?: boolean;
    };
  }
}

/** A key of another kind is refused with 403 when it asks whose it is. */
const refusesKey = (error: Error, queryKey?: readonly unknown[]) =>
  error instanceof ApiError && (error.status === 401 || (error.status === 403 && queryKey?.[0] === 'me'));

export const queryClient = new QueryClient({
  defaultOptions: {
    // A gateway on this machine answers while the browser is offline.
    queries: {
      networkMode: 'always',
      staleTime: 2000,
      retry: (failures, error) => failures < 1 && !(error instanceof ApiError && error.status < 500),
    },
    // A mutation's variables and answer may hold a secret, so they go with its form.
    mutations: { networkMode: 'always', gcTime: 0 },
  },
  queryCache: new QueryCache({
    onError(error, { queryKey }) {
      if (refusesKey(error, queryKey)) signOut(error.message);
    },
  }),
  mutationCache: new MutationCache({
    onError(error, _variables, _context, { meta }) {
      if (refusesKey(error)) signOut(error.message);
      else if (!meta?.showsFailure) toast(explain(error), 'danger');
    },
    // After a failure too: it may mean that somebody else has already decided.
    onSettled(_data, _error, _variables, _context, { meta }) {
      if (!meta?.skipsRefetch) void queryClient.invalidateQueries();
    },
  }),
});

onSessionChange(() => queryClient.clear());
