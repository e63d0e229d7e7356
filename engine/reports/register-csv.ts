import { formatNumber } from '@/engine/base/prose';
import { CLASS_NAMES, LABEL_STATE_NAMES } from '@/engine/privacy/data-classes';
import { toCsv } from './csv';
import type { RegisterRow } from './views/register-view';

const HEADER = [
  ...[
    'table',
    'platform',
    'location',
    'column',
    'type',
    'class',
    'detail',
    'evidence',
    'label_status',
    'labels',
  ],
  ...['owners', 'tables_downstream', 'reports_downstream', 'flows_to', 'urn'],
  ...['category', 'form', 'special', 'person', 'use', 'queries'],
];

export function registerCsv(rows: readonly RegisterRow[]): string {
  const cells = rows.map(({ asset, flow, ...row }) => {
    const unnamed = flow.tables + flow.consumers - flow.names.length;
    return [
      ...[asset.name, asset.platform, asset.location, row.column, row.type],
      ...[CLASS_NAMES[row.dataClass], row.detail, row.evidence, LABEL_STATE_NAMES[row.labelState]],
      row.labels.map(({ name }) => name).join('; '),
      asset.owners.join('; '),
      ...[flow.tables, flow.consumers],
      [...flow.names, ...(unnamed > 0 ? [`${formatNumber(unnamed)} more`] : [])].join('; '),
      asset.urn,
      ...[row.category, row.form, row.isSpecial ? 'yes' : 'no', row.person, row.use, row.queries],
    ];
  });
  return toCsv(HEADER, cells);
}
