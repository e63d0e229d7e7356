import { expect, onTestFinished, test } from 'vitest';
import { urnsToRead } from '@/engine/writeback/change';
import { DataHubClient } from '@/server/sources/datahub/client';
import { ticked } from '@/test/approving';
import { EVERY_CHANGE } from '@/test/every-change';
import { CUSTOMERS, unlabelled } from '@/test/faulty-records';
import { useServices } from '@/test/services';
import { startStandIn, TOKEN } from '@/test/stand-in';
import { ROLES } from '@/test/stand-in/privileges';
import { openCatalog } from '@/test/write-back';
import { dataHubTarget } from './datahub-target';

const app = useServices();
const missingOf = ({ steps }) => [...new Set(steps.flatMap(({ missingPrivileges }) => missingPrivileges))];

test.each(['Admin', 'Editor', 'Reader'])(
  'for the %s role, the warnings are just the writes that are refused',
  async (role) => {
    const standIn = await startStandIn([], { version: 'v1.7.0' });
    onTestFinished(standIn.stop);
    standIn.role = ROLES[role];
    const client = await DataHubClient.connect({ url: standIn.url, token: TOKEN });
    const target = dataHubTarget(client, { $transaction: async () => {} });
    // GraphQL has no name for a deployment, so nothing can be asked about one.
    const changes = EVERY_CHANGE.filter(({ fact }) => !fact.entity.includes(':mlModelDeployment:'));
    const view = await target.read(changes.flatMap(urnsToRead));
    const warnings = await target.missingPrivileges(changes, view);
    for (const change of changes) {
      const error = await target.send(change, view).catch((failure) => failure);
      expect(error?.code === 'missing-privilege', JSON.stringify(change)).toBe(warnings.has(change));
      if (warnings.has(change)) expect(error.message).toContain(warnings.get(change));
    }
    expect([warnings.size > 0, warnings.size < changes.length]).toEqual([
      role !== 'Admin',
      role !== 'Reader',
    ]);
  },
);

test('a proposal says what the token lacks, and the rest of it can be approved', async () => {
  const catalog = await openCatalog(app, 'DataHub v1.5.0', unlabelled());
  const { standIn } = catalog;
  const preview = () => catalog.preview('pii-regression');
  expect(missingOf(await preview())).toEqual([]);

  standIn.role = (urn) => (urn === CUSTOMERS ? ROLES.Admin() : ['VIEW_ENTITY_PAGE', 'MANAGE_TAGS']);
  const fixes = (await preview()).steps.filter(({ role }) => role === 'fix');
  expect([fixes.length, missingOf({ steps: fixes })]).toEqual([3, []]);

  standIn.role = ROLES.Editor;
  // A server that will not say must not hold up a proposal.
  standIn.sabotage = ({ name }) => (name === 'on0' ? 'graphql-500' : null);
  expect(missingOf(await preview())).toEqual([]);
  standIn.sabotage = null;

  const warned = await preview();
  expect(missingOf(warned)).toEqual(['Edit Entity on incidents']);
  await catalog.approve(ticked(warned, ({ missingPrivileges }) => missingPrivileges.length === 0));
  expect((await catalog.approvals())[0]).toMatchObject({ status: 'confirmed', verdict: 'verified' });
});

test('an automatic fix waits until the token may make all of it', async () => {
  const catalog = await openCatalog(app, 'DataHub v1.5.0', unlabelled());
  catalog.standIn.role = ROLES.Reader;
  await catalog.editPolicy({ writeBack: { autoApply: ['label'] } });
  expect([await catalog.approvals(), catalog.standIn.writes]).toEqual([[], []]);
  expect(app.logged.splice(0)).toEqual([expect.stringContaining('Create Tags')]);

  catalog.standIn.role = ROLES.Admin;
  await catalog.ingest([]);
  expect(await catalog.approvals()).toMatchObject([{ actor: 'Lineament', verdict: 'verified' }]);
});
