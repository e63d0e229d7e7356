import { expect, test } from 'vitest';
import { recordAudit } from '@/server/core/audit/record-audit';
import { SYSTEM } from '@/server/platform/actors';
import { useServices } from '@/test/services';
import { times } from '@/test/tables';
import { readTrail } from './read-trail';

const app = useServices();

test('each wanted entry is read once, across pages that are full of receipts or hold nothing wanted', async () => {
  const { db } = app.services;
  await db.catalog.create({ data: { id: 'long', name: 'long', kind: 'export', createdBy: 'tester' } });
  const observed = { action: 'observed', summary: 'Saw', receipt: { changed: [], gone: [] } };
  const drafts = [
    ...times(130, observed),
    ...times(2100, { action: 'policy', summary: 'Edited' }),
    ...times(1200, (at) => (at % 10 === 0 ? observed : { action: 'scanned', summary: 'Scanned' })),
  ];
  await db.$transaction((tx) => recordAudit(tx, 'long', SYSTEM, drafts));

  const positions = [];
  for await (const page of readTrail({ db }, { catalogId: 'long', actions: ['observed', 'scanned'] }))
    positions.push(...page.map(({ position }) => position));
  expect(positions).toEqual(drafts.flatMap(({ action }, at) => (action === 'policy' ? [] : at + 1)));
});
