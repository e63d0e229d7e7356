import { aspects, chart, dashboard, job, table, urn } from './records';

const OWNED = { owners: ['data-platform'] };
const domain = { domains: { domains: ['urn:li:domain:Sales'] } };

/** A small catalog with a finding about labels, one about lineage and one about owners, for tests of the whole product. */
export function shop({ isLabelled = false, extraColumn = null } = {}) {
  const label = isLabelled ? ' #PII' : '';
  return [
    table('postgres:shop.public.customers', 'id:number, email #PII, phone #PII, joined:date', OWNED),
    job('nightly', 'load_customers', {
      ...OWNED,
      inputs: ['postgres:shop.public.customers'],
      outputs: ['dw.raw.customers'],
      from: Object.fromEntries(
        ['id', 'email', 'phone'].map((name) => [name, `postgres:shop.public.customers/${name}`]),
      ),
    }),
    table('dw.raw.customers', 'id:number, email #PII, phone #PII', OWNED),
    table('dbt:dw.marts.mailing', `id:number, contact${label}`, { ...OWNED, sibling: 'dw.marts.mailing' }),
    table(
      'dw.marts.mailing',
      ['id:number', `contact${label}`, 'provider', ...(extraColumn ? [extraColumn] : [])],
      {
        ...domain,
        from: {
          id: 'dw.raw.customers/id',
          contact: 'dw.raw.customers/email as COPY: email',
          provider: "dw.raw.customers/email as SQL: split_part(email, '@', 2)",
          ...(extraColumn && { [extraColumn]: `dw.raw.customers/${extraColumn}` }),
        },
      },
    ),
    chart('Recipients', ['dw.marts.mailing/contact']),
    dashboard('Campaigns', ['Recipients'], OWNED),
    table('dw.legacy.rates', 'rate:number', { removed: true }),
    table('dw.finance.margins', 'rate:number, margin:number', {
      reads: ['dw.marts.mailing', 'dw.external.costs'],
      from: { rate: 'dw.legacy.rates/rate' },
    }),
    aspects(urn('dw.finance.margins'), {
      datasetProperties: { name: 'margins', description: 'Margins <b>by</b> month.' },
    }),
  ].flat();
}
