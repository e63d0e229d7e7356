import { testDetector } from '@/test/detector-tester';
import { table } from '@/test/records';
import { unrecordedProcessing } from './unrecorded-processing';

const activityIn = (...places) => ({
  activities: [{ name: 'Sales', purpose: 'To sell', legalBasis: 'contract', retention: '1 year', places }],
});
const SALES = activityIn({ name: '*.sales.*' });
const customers = table('dw.sales.customers', 'customer_id, email');
const copy = (name, source) => table(name, 'email', { from: { email: `${source}/email` } });

testDetector(unrecordedProcessing, {
  quiet: {
    'a catalog with no activities': [customers],
    'a table in an activity': { records: [customers], policy: SALES },
    'a table with no personal data': {
      records: [customers, table('dw.stock.products', 'sku, price')],
      policy: SALES,
    },
    'a table out of scope': {
      records: [customers, copy('dw.tmp.list', 'dw.sales.customers')],
      policy: { ...SALES, scope: { exclude: ['*.tmp.*'] } },
    },
  },
  fires: {
    'the first table outside, once for all its copies': {
      records: [customers, copy('dw.ads.sent', 'dw.ads.list'), copy('dw.ads.list', 'dw.sales.customers')],
      policy: SALES,
      findings: [
        {
          asset: 'dw.ads.list',
          severity: 'medium',
          extent: ['list', 'sent'],
          proof: ['dw.ads.list/email > dw.ads.sent/email'],
          summary:
            'Snowflake list holds an email address, and no activity in the record of processing covers it. Nor does any cover Snowflake sent, where that data goes.',
        },
      ],
    },
    'a special category, as high': {
      records: [table('dw.care.patients', 'patient_id, diagnosis')],
      policy: SALES,
      findings: [{ asset: 'dw.care.patients', severity: 'high', columns: ['patient_id', 'diagnosis'] }],
    },
  },
  notChecked: {
    'a table whose purpose is not stated': {
      records: [customers],
      policy: activityIn({ purpose: 'sales' }),
      reasons: ['not stated for 1 table'],
    },
    'a table outside with no schema': {
      records: [customers, table('dw.ads.list'), table('dw.sales.blank')],
      policy: SALES,
      reasons: ['1 dataset has no schema'],
    },
  },
});
