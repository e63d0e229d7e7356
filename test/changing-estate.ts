// A small estate, all connected, whose parts each have several forms. Each form changes a result somewhere else.
import { DEFAULT_POLICY } from '@/engine/policy/policy';
import { aspects, field, job, table, urn, user } from './records';
import { view } from './sql';

const people = (columns, options) => table('db.crm.patients', `patient_id, ${columns}`, options);
const visits = (sql) => view('db.mart.visits', null, sql);
const JOINED = 'from db.crm.patients p join db.ref.icd_lookup l on p.diagnosis_code = l.code';
const CORRECTION = { asset: 'patients', column: 'attr', category: 'user.contact.email', form: 'plain' };
const withPii = (pii) => ({
  ...DEFAULT_POLICY,
  pii: { ...DEFAULT_POLICY.pii, classes: [CORRECTION], ...pii },
});

export const PARTS = {
  source: [
    people('email, diagnosis_code, postcode, attr, memo #Mine'),
    people('email #Non-PII, diagnosis_code, postcode, attr, memo "Phone number"'),
    people('email:boolean, diagnosis_code, postcode, attr, memo #Mine, gender'),
    people('email, diagnosis_code, postcode, attr, memo #Mine', { owners: ['ann'] }),
    people('email, diagnosis_code, postcode, attr, memo #Mine', { from: { attr: 'db.mart.export/title' } }),
    [],
  ],
  tag: ['PII', 'Blue'].map((name) => aspects('urn:li:tag:Mine', { tagProperties: { name } })),
  owner: ['Ann', 'Anne'].map((displayName) => aspects(user('ann'), { corpUserInfo: { displayName } })),
  lookup: ['code, title', 'code, title, patient_id'].map((columns) => table('db.ref.icd_lookup', columns)),
  sql: [
    visits(
      `select p.patient_id, trim(p.email) || '' as email, p.postcode, p.attr, p.memo, l.title ${JOINED}`,
    ),
    visits(`select p.patient_id, length(p.email) as email, p.postcode, p.attr, p.memo, l.title ${JOINED}`),
    visits(`select p.postcode, l.title, count(*) as n ${JOINED} group by 1, 2`),
    visits('select ( from'),
  ],
  // Its edges are the same in both, and only its terms say that one holds totals.
  totals: ['count(1)', '1'].map((n) =>
    view('db.mart.totals', 'postcode, n', `select postcode, ${n} as n from db.mart.visits group by postcode`),
  ),
  // It names the source and has no edge from it, so it is read first, unless another table needs the source sooner.
  unlinked: [
    view(
      'b.odd.titles',
      'title',
      'select l.title, p.diagnosis_code as gone from db.ref.icd_lookup l, db.crm.patients p',
    ),
  ],
  sooner: [[], table('a.early.keys', 'k', { from: { k: 'db.crm.patients/patient_id' } })],
  edge: ['IDENTITY', 'md5(email)', 'length(email)'].map((operation) =>
    table('db.mart.export', 'contact, title, attr, memo', {
      from: {
        contact: `db.mart.visits/email as ${operation}`,
        ...Object.fromEntries(['title', 'attr', 'memo'].map((name) => [name, `db.mart.visits/${name}`])),
      },
    }),
  ),
  origin: ['db.mart.export/contact', 'db.mart.export/title'].map((source) =>
    job('nightly', 'copy', { outputs: ['db.out.feed'], from: { value: `${source} as IDENTITY` } }),
  ),
  feed: [table('db.out.feed', 'value')],
  // Its foreign key, which is no lineage, leads to people only while the other table holds some.
  keyed: [
    table('db.web.pings', null, {
      reads: ['db.crm.patients'],
      schemaMetadata: {
        fields: [{ fieldPath: 'ref' }, { fieldPath: 'postcode' }],
        foreignKeys: [
          { sourceFields: [field('db.web.pings/ref')], foreignFields: [field('db.web.zorbs/id')] },
        ],
      },
    }),
  ],
  keyHolder: ['id, x', 'id, first_name, email'].map((columns) => table('db.web.zorbs', columns)),
  keyedCopy: [table('db.web.copy', 'a', { from: { a: 'db.web.pings/postcode as IDENTITY' } })],
  tenant: [table('db.app.notes', 'tenant_id, email', { reads: ['db.crm.patients'] })],
  tenantsAreFirms: [[], table('db.app.users', 'tenant_id, email')],
  // It makes the policy's correction ambiguous, gives the source a qualifier, and moves every id.
  namesake: [[], table('a.old.patients', 'x')],
  depth: ['db.ref.icd_lookup/code', 'db.ref.icd_lookup/gone'].map((source) =>
    table('db.hr.staff', 'email, grade', { owners: ['bo'], from: { grade: source } }),
  ),
  domain: ['sales', 'care'].map((name) =>
    aspects(urn('db.hr.staff'), { domains: { domains: [`urn:li:domain:${name}`] } }),
  ),
  load: [1, 2].map((total) =>
    aspects(urn('db.mart.export'), {
      datasetUsageStatistics: { timestampMillis: 1, totalSqlQueries: total },
    }),
  ),
  policy: [withPii({}), withPii({ labels: ['Secret'] })],
};

/** `forms` says which form some parts take. The rest take their first. */
export function estateOf(forms = {}) {
  const { policy, ...parts } = Object.fromEntries(
    Object.entries(PARTS).map(([name, all]) => [name, all[forms[name] ?? 0]]),
  );
  return { policy, records: Object.values(parts).flat() };
}

/** From the first state to each other form of each part, and back. */
export const EACH_CHANGE_AND_BACK = Object.entries(PARTS).flatMap(([name, [, ...others]]) =>
  others.flatMap((_, at) => [{ [name]: at + 1 }, {}]),
);
