import { parsePolicy } from '@/engine/policy/policy';

export const ADDED_SINCE_SIGN_OFF = 'University research';

const named = (...names: string[]): { name: string }[] => names.map((name) => ({ name }));

/** What the company's privacy office has stored in its DataHub. It is the same in both variants. */
export const DEMO_POLICY = parsePolicy(
  {
    rules: [
      {
        name: 'Finances stay out of marketing',
        data: ['user.financial'],
        never: [{ name: '*.marketing.*' }],
        unless: ['aggregated'],
      },
      {
        name: 'No model learns who a member is',
        data: ['identifiers'],
        never: [{ kind: 'feature' }, { kind: 'model' }],
        unless: ['hashed'],
        severity: 'critical',
      },
      {
        name: "Members' data stays in the US",
        data: ['user'],
        only: [{ region: 'US' }],
        unless: ['aggregated'],
      },
    ],
    privacy: {
      keys: [{ column: 'banking.transactions.member_id', references: 'membership.members.member_id' }],
    },
    record: {
      controller: 'Harbourlight, privacy@example.com',
      security: 'Access by role, with encryption in transit and at rest.',
    },
    activities: [
      {
        name: 'Accounts and loans',
        purpose: "To keep members' accounts, and to lend",
        legalBasis: 'contract',
        retention: '7 years',
        places: named(
          '*.membership.*',
          '*.lending.*',
          '*.banking.*',
          'stg_members',
          'stg_loans',
          'stg_transactions',
        ),
      },
      {
        name: 'Help desk',
        purpose: "To answer members' calls",
        legalBasis: 'contract',
        retention: '2 years',
        places: named('*tickets'),
      },
      {
        name: 'Member survey',
        purpose: 'To learn who our members are',
        legalBasis: 'consent',
        retention: '2 years',
        places: named('*demographics*'),
      },
      {
        name: 'Newsletter',
        purpose: 'To tell members about our products',
        legalBasis: 'consent',
        retention: 'Until they unsubscribe',
        places: named('*.marketing.*'),
        recipients: ['The mailing service'],
      },
      {
        name: 'Retention offers',
        purpose: 'To predict who will leave, and make them an offer',
        legalBasis: 'legitimate-interests',
        retention: '1 year',
        places: named('*.ml.*', '*retention/offers'),
      },
      // Planted fault: complaint_history is in no activity.
      {
        name: ADDED_SINCE_SIGN_OFF,
        purpose: 'To let a university study our service',
        legalBasis: 'legitimate-interests',
        retention: '2 years',
        places: named('research_export*', 'birthday_study'),
        recipients: ['A university'],
      },
    ],
    places: {
      declared: [
        {
          where: ['dbt', 'looker', 'feast', 'sagemaker'].map((platform) => ({ platform })),
          region: 'us-east-1',
        },
      ],
    },
  },
  "The demo's policy",
);
