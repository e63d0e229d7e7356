import type { Permission } from '@/engine/base/permissions';
import type { AppRouter } from './app-router';

type Routers = AppRouter['_def']['record'];
type Table = { [Router in keyof Routers]: Record<keyof Routers[Router], Permission> };

/**
 * What each procedure needs. A query that calls another server with a stored secret, or that runs
 * the detectors, needs as much as the decision that it prepares.
 */
export const PROCEDURE_PERMISSIONS: Table = {
  approvals: {
    list: 'read',
    writes: 'read',
    progress: 'read',
    trackRecord: 'read',
    exportChanges: 'read',
    labelPatch: 'read',
    people: 'read',
    checkLabelPatch: 'approve',
    queue: 'approve',
    preview: 'approve',
    approve: 'approve',
    notPersonal: 'approve',
    undo: 'approve',
    retry: 'approve',
  },
  assistant: {
    model: 'read',
    advice: 'read',
    triages: 'read',
    receipts: 'read',
    redTeam: 'read',
    ask: 'approve',
    nominate: 'approve',
    measure: 'approve',
    setModel: 'administer',
    runRedTeam: 'administer',
  },
  audit: { list: 'read', export: 'read' },
  catalogs: {
    list: 'read',
    rescan: 'scan',
    cancelScan: 'scan',
    test: 'administer',
    connect: 'administer',
    import: 'administer',
    addDemo: 'administer',
    update: 'administer',
    remove: 'administer',
  },
  contracts: { get: 'read', preview: 'approve', approve: 'approve' },
  findings: {
    overview: 'read',
    list: 'read',
    facets: 'read',
    csv: 'read',
    badges: 'read',
    get: 'read',
    assignees: 'read',
    assign: 'triage',
    dismiss: 'triage',
    reopen: 'triage',
    accept: 'triage',
  },
  fixes: {
    get: 'read',
    latestBuild: 'read',
    decision: 'approve',
    approveDecision: 'approve',
    override: 'approve',
    build: 'approve',
    publish: 'approve',
    register: 'administer',
  },
  graph: {
    search: 'read',
    lineage: 'read',
    proof: 'read',
    asset: 'read',
    personalData: 'read',
    personalDataCsv: 'read',
  },
  models: { list: 'read', inputs: 'read', declareLabel: 'approve', declarePair: 'approve' },
  operations: {
    workers: 'read',
    schedule: 'read',
    previewSchedule: 'read',
    setSchedule: 'administer',
    webhooks: 'administer',
    addWebhook: 'administer',
    updateWebhook: 'administer',
    removeWebhook: 'administer',
    testWebhook: 'administer',
    retryDelivery: 'administer',
  },
  policy: {
    get: 'read',
    export: 'read',
    preview: 'approve',
    import: 'approve',
    save: 'approve',
    setClass: 'approve',
  },
  reviews: {
    preview: 'read',
    inventory: 'read',
    get: 'read',
    list: 'read',
    save: 'triage',
    remove: 'triage',
  },
  team: {
    members: 'account',
    invitations: 'administer',
    log: 'administer',
    invite: 'administer',
    resetPassword: 'administer',
    withdraw: 'administer',
    setRole: 'administer',
    remove: 'administer',
  },
  tokens: { list: 'account', create: 'account', revoke: 'account' },
  warehouse: {
    table: 'read',
    query: 'read',
    bundle: 'read',
    measure: 'approve',
    compare: 'approve',
    choose: 'approve',
    connect: 'administer',
  },
};

const BY_PATH = new Map<string, Permission>(
  Object.entries(PROCEDURE_PERMISSIONS).flatMap(([router, procedures]) =>
    Object.entries<Permission>(procedures).map(([name, needs]) => [`${router}.${name}`, needs] as const),
  ),
);

export function permissionOf(path: string): Permission | undefined {
  return BY_PATH.get(path);
}
