import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import * as kinds from '@/engine/writeback/kinds';
import { OPERATIONS } from '@/server/sources/datahub/operations';
import { shop } from '../shop';
import { startStandIn } from '../stand-in';
import { namesFor } from './assets';
import { compareWithStandIn } from './compare';
import { factsFor } from './write-steps';

async function quickstart(version) {
  const standIn = await startStandIn(shop(), { front: 'quickstart-gms', version });
  onTestFinished(standIn.stop);
  standIn.feed.isGranted = true;
  return standIn;
}

const command = (args, env) =>
  promisify(execFile)(process.execPath, ['--import', 'tsx', 'test/live/main.ts', ...args], {
    env: { ...process.env, DATAHUB_GMS_TOKEN: '', ...env },
  });

test('every kind of write has a step', () => {
  expect(new Set(factsFor(namesFor('a'), 'b', 1).map(({ kind }) => kind))).toEqual(
    new Set(Object.values(kinds).map(({ schema }) => schema.shape.kind.value)),
  );
});

test('on the stand-in, every write holds, every read finds its asset, and nothing is left', async () => {
  const standIn = await quickstart('v1.5.0');
  const before = structuredClone(standIn.entities);
  const { results, left } = await compareWithStandIn({ url: standIn.url }, { patience: 0 });
  expect(results.filter(({ isSame, actual }) => !isSame || actual?.isMet === false)).toEqual([]);
  expect([left, standIn.entities]).toEqual([[], before]);

  const others = results.filter(({ actual }) => actual?.isMet === undefined);
  const text = JSON.stringify(Object.fromEntries(others.map(({ name, actual }) => [name, actual])));
  expect(JSON.parse(text.replace(/lineament_live_\w{8}/g, 'ID'))).toMatchInlineSnapshot(`
    {
      "A dataset's contract is found": "urn:li:dataContract:ID",
      "A dataset's last change, a month's usage and its profile are read": {
        "lastChange": "UPDATE, 5 hours ago",
        "monthUsage": {
          "fieldCounts": [
            {
              "count": 7,
              "fieldPath": "email",
            },
          ],
          "span": 86400000,
          "totalSqlQueries": 7,
          "uniqueUserCount": 1,
        },
        "profile": [
          {
            "fieldPath": "email",
            "shows": [
              "samples",
            ],
          },
        ],
      },
      "A scan reads schemas, lineage, owners, domains and data products": {
        "columns": [
          "id",
          "email",
          "phone",
        ],
        "domains": [
          "urn:li:domain:ID",
        ],
        "hasModel": true,
        "products": [
          "urn:li:dataset:(urn:li:dataPlatform:lineament,ID.copy,DEV)",
        ],
        "stewards": [
          "urn:li:ownershipType:__system__data_steward",
        ],
        "upstreams": [
          "urn:li:schemaField:(urn:li:dataset:(urn:li:dataPlatform:lineament,ID.source,DEV),email)",
        ],
      },
      "A scan sees a dataset that is soft-deleted": {
        "removed": true,
      },
      "A scroll goes on from its cursor with another size of page": {
        "own": [
          "urn:li:dataset:(urn:li:dataPlatform:lineament,ID.copy,DEV)",
          "urn:li:dataset:(urn:li:dataPlatform:lineament,ID.exported,DEV)",
          "urn:li:dataset:(urn:li:dataPlatform:lineament,ID.source,DEV)",
        ],
        "repeats": 0,
      },
      "A write from a stale read is a conflict": "conflict",
      "An earlier schema is read, with its author and time": [
        {
          "isStamped": true,
          "version": 2,
        },
        {
          "columns": [
            "email",
          ],
          "isStamped": true,
          "version": 1,
        },
      ],
      "An entity that was never created is left out": 0,
      "An incident on a model is taken where Lineament expects it to be": {
        "isAsExpected": true,
      },
      "Exported changes are ingested": {
        "assertions": 1,
        "links": [
          "By day",
          "By night",
          "Written by the live test of Lineament.",
        ],
        "roles": [
          "urn:li:ownershipType:__system__business_owner",
          "urn:li:ownershipType:__system__data_steward",
          "urn:li:ownershipType:__system__technical_owner",
        ],
        "unmet": [],
      },
      "Exported undos are ingested": {
        "assertions": 0,
        "links": [
          "By day",
          "By night",
        ],
        "roles": [
          "urn:li:ownershipType:__system__business_owner",
          "urn:li:ownershipType:__system__data_steward",
        ],
        "unmet": [],
      },
      "The document is not in everybody's sidebar": false,
      "The feed announces a hard delete": [
        "hard-delete",
      ],
      "The feed announces a new profile": [
        "report",
      ],
      "The feed announces a new schema": [
        "change",
      ],
      "The token can do every job": [],
    }
  `);

  const sent = new Set(standIn.writes.map(({ body }) => body?.query));
  const unsent = Object.entries(OPERATIONS).filter(
    ([, text]) => text.startsWith('mutation') && !sent.has(text),
  );
  expect(unsent.map(([name]) => name)).toEqual([]);
});

test('the command prints what differs, and what it could not delete', async () => {
  const standIn = await quickstart('v1.7.0');
  standIn.sabotage = ({ name }) => (name === 'upsertLink' || name.includes('glossaryTerm%3A') ? 403 : null);
  const { code, stdout } = await command(['--url', standIn.url, '--wait', '0']).catch((failure) => failure);
  expect(code).toBe(1);
  expect(stdout.match(/^DIFFERS.*/gm)).toEqual(['DIFFERS  Add a link to the finding']);
  expect(stdout).toMatch(/server: .*Edit Links.*Could not delete urn:li:glossaryTerm:lineament_live_/s);
});

test('the command takes its address from nowhere but its argument', async () => {
  const standIn = await quickstart();
  const refusal = await command([], { DATAHUB_GMS_URL: standIn.url }).catch((failure) => failure);
  expect(refusal).toMatchObject({ code: 2, stderr: expect.stringContaining('There is no default address') });
  expect(standIn.requests).toEqual([]);
});
