import { expect, test } from 'vitest';
import { membersOfGroups } from '@/engine/catalog/addresses';
import { buildCatalog } from '@/engine/catalog/build-catalog';
import { parsePolicy } from '@/engine/policy/policy';
import { aspects, storeOf, table, urn, user } from '@/test/records';
import { groupsOwning, rootAssetOf } from './root-asset';
import { createRouter } from './router';

const GROUP = 'urn:li:corpGroup:data';
const MEMBERS = ['ann', 'bo', 'cy'].map((name) => ({ email: `${name}@example.com` }));
const person = (id, name, more) =>
  aspects(user(id), { corpUserInfo: { email: `${name}@example.com` }, ...more });
const owned = (...owners) =>
  aspects(urn('dw.orders'), {
    ownership: { owners: owners.map(([id, type = 'NONE']) => ({ owner: user(id), type })) },
  });
const inFinance = [
  aspects(urn('dw.orders'), { domains: { domains: ['urn:li:domain:tax'] } }),
  aspects('urn:li:domain:tax', { domainProperties: { name: 'Tax', parentDomain: 'urn:li:domain:finance' } }),
];

function routerOf(records, routing = {}) {
  const store = storeOf([table('dw.orders', 'id'), ...records]);
  const catalog = buildCatalog(store);
  const groups = membersOfGroups(store, groupsOwning(catalog.assets));
  const route = createRouter(parsePolicy({ routing }, 'It').routing, MEMBERS, groups);
  const root = rootAssetOf(catalog.byUrn.get(urn('dw.orders')));
  return (asset = 'orders') => {
    const found = route({ detector: 'schema-drift', asset, root });
    return found && `${found.member.email.split('@')[0]}, ${found.why}`;
  };
}

const AS_OWNER = 'as owner of Snowflake orders';
const AS_MEMBER = 'as a member of data, which is owner of Snowflake orders';

test.each([
  ['an ingested address', [owned(['u1']), person('u1', 'Ann')], `ann, ${AS_OWNER}`],
  [
    'the address that a user entered, before the ingested one',
    [owned(['u1']), person('u1', 'ann', { corpUserEditableInfo: { email: 'bo@example.com' } })],
    `bo, ${AS_OWNER}`,
  ],
  ['an id that is an address', [owned(['bo@example.com'])], `bo, ${AS_OWNER}`],
  ["dbt's name with an address", [owned(['Bo Li <bo@example.com>'])], `bo, ${AS_OWNER}`],
  ['no guess from a bare name', [owned(['ann'])], null],
  [
    'the technical owner first',
    [owned(['ann@example.com', 'BUSINESS_OWNER'], ['bo@example.com'], ['bo@example.com', 'TECHNICAL_OWNER'])],
    'bo, as technical owner of Snowflake orders',
  ],
  ['past an owner who is no member', [owned(['di@example.com'], ['cy@example.com'])], `cy, ${AS_OWNER}`],
  ['never a consumer', [owned(['ann@example.com', 'CONSUMER'])], null],
  [
    'never a suspended user',
    [owned(['u1']), person('u1', 'ann', { corpUserStatus: { status: 'SUSPENDED' } })],
    null,
  ],
  [
    "a group's own address",
    [owned([GROUP]), aspects(GROUP, { corpGroupInfo: { email: 'cy@example.com' } })],
    `cy, ${AS_OWNER}`,
  ],
  [
    'an ingested group',
    [owned([GROUP]), person('u1', 'bo', { groupMembership: { groups: [GROUP] } })],
    `bo, ${AS_MEMBER}`,
  ],
  [
    "a group of DataHub's own",
    [owned([GROUP]), person('u1', 'bo', { nativeGroupMembership: { nativeGroups: [GROUP] } })],
    `bo, ${AS_MEMBER}`,
  ],
  [
    'the active ones that a group lists',
    [
      owned([GROUP]),
      aspects(GROUP, { corpGroupInfo: { members: [user('u1'), user('cy@example.com')] } }),
      person('u1', 'ann', { status: { removed: true } }),
    ],
    `cy, ${AS_MEMBER}`,
  ],
  [
    'a person before a group',
    [owned([GROUP], ['ann@example.com']), person('u1', 'bo', { groupMembership: { groups: [GROUP] } })],
    `ann, ${AS_OWNER}`,
  ],
  [
    "the domain's owner, where the asset has none",
    [
      ...inFinance,
      aspects('urn:li:domain:tax', { ownership: { owners: [{ owner: user('cy@example.com') }] } }),
    ],
    'cy, as owner of the domain Tax',
  ],
])('owners: %s', (_, records, expected) => {
  expect(routerOf(records)()).toBe(expected);
});

const BO = 'bo@example.com';
const BY_RULE = "bo, by the policy's rule for";

test.each([
  [{ rules: [{ domain: 'finance', to: 'Bo@example.com' }] }, `${BY_RULE} the Finance domain`],
  [
    { rules: [{ detector: 'schema-drift', platform: 'Snowflake', to: BO }] },
    `${BY_RULE} schema-drift findings within Snowflake`,
  ],
  [{ rules: [{ owner: 'data-*', to: BO }] }, `${BY_RULE} assets owned by data-*`],
  [{ rules: [{ domain: 'tax', platform: 'looker', to: BO }] }, `ann, ${AS_OWNER}`],
  [{ rules: [{ domain: 'tax', to: 'gone@example.com' }], fallback: BO }, `ann, ${AS_OWNER}`],
  [{ toOwners: false, fallback: BO }, 'bo, who gets what no rule or owner takes'],
  [{ toOwners: false }, null],
])('the policy %j', (routing, expected) => {
  expect(routerOf([...inFinance, owned(['data-platform'], ['ann@example.com'])], routing)()).toBe(expected);
});

test("a group's assets are spread over its members", () => {
  const members = ['ann', 'bo', 'di'].map((name) =>
    person(name, name, { groupMembership: { groups: [GROUP] } }),
  );
  const route = routerOf([owned([GROUP]), ...members]);
  const routes = Array.from({ length: 20 }, (_, at) => route(`table ${at}`));
  expect(new Set(routes)).toEqual(new Set([`ann, ${AS_MEMBER}`, `bo, ${AS_MEMBER}`]));
});

test.each([
  [{ rules: [{ to: BO }] }, 'Give at least one of'],
  [{ rules: [{ domain: 'tax', to: 'Bo' }] }, "Give a member's email address"],
  [{ fallback: 'a@example.com, b@example.com' }, "Give a member's email address"],
])('%j is refused', (routing, message) => {
  expect(() => parsePolicy({ routing }, 'It')).toThrow(message);
});
