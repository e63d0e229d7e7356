import { QueryClient, QueryObserver } from '@tanstack/react-query';
import { expect, onTestFinished, test } from 'vitest';
import { readAgain } from './read-again';

test('a page that opens just before a change ends up showing the change', async () => {
  const client = new QueryClient();
  let status = 'pending';
  const page = new QueryObserver(client, { queryKey: ['approval'], queryFn: async () => status });
  onTestFinished(page.subscribe(() => {}));

  status = 'confirmed';
  await readAgain(client);
  expect(page.getCurrentResult()).toMatchObject({ data: 'confirmed', error: null });
});
