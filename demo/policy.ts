import { parsePolicy } from '@/engine/policy/policy';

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
