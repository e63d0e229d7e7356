// The real catalog that the model stands for, and what its screens say.
import { auditLabel } from '@/engine/reports/audit-labels';
import { columnLabels, OWNED, people } from '@/test/faulty-records';
import { aspects, table, urn } from '@/test/records';

export const TABLES = { email: 'dw.crm.customers', badge: 'dw.hr.doors', break: 'dw.finance.margins' };

/** The source loses a problem with labels by deleting the table, and a broken edge by bringing its table back. */
export function sourceRecords(isInSource) {
  const present = (name, removed) => aspects(urn(name), { status: { removed } });
  return [
    ...people(),
    table(TABLES.email, 'email', OWNED),
    table(TABLES.badge, 'badge_number', OWNED),
    table('dw.legacy.rates', 'rate:number', OWNED),
    table(TABLES.break, 'margin:number', { ...OWNED, reads: ['dw.legacy.rates'] }),
    present(TABLES.email, !isInSource('email')),
    present(TABLES.badge, !isInSource('badge')),
    present('dw.legacy.rates', isInSource('break')),
  ];
}

const nameOf = ({ title }) => (/customers/.test(title) ? 'email' : /doors/.test(title) ? 'badge' : 'break');

export async function findingId(catalog, name) {
  return (await catalog.findings()).find((finding) => nameOf(finding) === name).id;
}

export async function readScreens({ api, catalog }) {
  const { catalogId } = catalog;
  const findings = await catalog.findings();
  const overview = await api.findings.overview({ catalogId });
  const namesIn = ({ examples }) => examples.map(nameOf).sort();
  const { status: shelves } = await api.findings.facets({ catalogId });
  const previews = await Promise.all(findings.map(({ id }) => api.approvals.preview({ catalogId, id })));
  const record = (await api.approvals.trackRecord({ catalogId })).find(({ fix }) => fix === 'label');
  const { applied = 0, verified = 0, regressed = 0, undone = 0, held = 0 } = record ?? {};
  const failures = (await api.audit.list({ catalogId, search: 'failed' })).lines;
  return {
    inbox: Object.fromEntries(
      findings.map((one) => [nameOf(one), one.isUnconfirmed ? 'not rechecked' : one.shelf]),
    ),
    overview: {
      attention: shelves
        .filter(({ value }) => value === 'open' || value === 'regressed')
        .reduce((sum, { count }) => sum + count, 0),
      appeared: namesIn(overview.appeared),
      fixed: namesIn(overview.fixed),
      setAside: namesIn(overview.setAside),
    },
    offersApproval: previews.filter(Boolean).map(nameOf).sort(),
    approvals: (await catalog.approvals())
      .filter(({ kind }) => kind === 'approval')
      .map(({ outcome }) => outcome),
    trackRecord: { applied, verified, regressed, undone, held },
    trail: await readTrail(api, catalogId),
    searchForFailed: {
      approved: failures
        .filter(({ action }) => action === 'approved')
        .map(({ approvalId }) => approvalId)
        .reverse(),
      undone: failures.filter(({ action }) => action === 'undone').length,
    },
    catalog: await readWrites(catalog),
  };
}

/** Without the scans that follow a change, of which one may serve for several. */
async function readTrail(api, catalogId) {
  const lines = [];
  let cursor = null;
  do {
    const page = await api.audit.list({ catalogId, cursor });
    lines.push(...page.lines);
    cursor = page.nextCursor;
  } while (cursor);
  return lines
    .filter(({ action, actor }) => action !== 'scanned' || actor === 'tester')
    .map(({ action, writes }) => auditLabel(action, writes))
    .sort();
}

/** The findings whose label or open incident the catalog itself shows. */
async function readWrites(catalog) {
  const entities = await catalog.entities();
  const isLabelled = (name) =>
    Object.values(columnLabels(entities.get(urn(TABLES[name]))))
      .flat()
      .includes('PII');
  const incidents = [...entities.values()].filter(
    ({ incidentInfo }) => incidentInfo?.status.state === 'ACTIVE',
  );
  return [...['email', 'badge'].filter(isLabelled), ...incidents.map(() => 'break')].sort();
}
