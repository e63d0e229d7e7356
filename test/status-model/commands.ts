// Each thing that can happen, done to the console and to the model alike.
import { expect } from 'vitest';
import { ticked } from '@/test/approving';
import { aspects, urn } from '@/test/records';
import { findingId, readScreens, sourceRecords, TABLES } from './estate';
import {
  askForScan,
  expectedScreens,
  followIncident,
  isActive,
  scan,
  shelfOf,
  takeBack,
  write,
} from './model';

/**
 * Makes a fast-check command from the things that it could be done to. Its `choice` is a finding's name,
 * or a number that picks among them, so that few random commands are wasted.
 */
const command =
  (verb, targetsIn, perform) =>
  (choice = 0) => {
    let done = `${verb}(${choice})`;
    const nameOf = (target) => (target.finding ?? target).name ?? '';
    const targetIn = (model) => {
      const targets = targetsIn(model);
      return targets.findLast((target) => nameOf(target) === choice) ?? targets[choice % targets.length];
    };
    return {
      check: (model) => targetIn(model) !== undefined,
      async run(model, real) {
        const target = targetIn(model);
        done = `${verb}(${nameOf(target)})`;
        await perform(target, model, real);
        await real.catalog.settled();
        expect(await readScreens(real), `after ${done}`).toEqual(expectedScreens(model));
      },
      toString: () => done,
    };
  };

const findingsThat = (isWanted) => (model) => model.findings.filter((finding) => isWanted(finding, model));
const selecting = async (catalog, { name }) => ({
  catalogId: catalog.catalogId,
  ids: [await findingId(catalog, name)],
});

export const rescan = command(
  'rescan',
  () => [{}],
  async (_, model, { app, catalog }) => {
    await app.rescan(catalog.catalogId);
    askForScan(model, 'Scanned');
  },
);

/** A newer source, in which one problem has gone or is back. */
export const reimport = command(
  'reimport',
  findingsThat(() => true),
  async (finding, model, { catalog }) => {
    finding.isInSource = !finding.isInSource;
    await catalog.ingest(sourceRecords((name) => model.findings.find((one) => one.name === name).isInSource));
    askForScan(model, model.isDataHub ? 'Scanned' : 'Imported');
  },
);

/** Ingestion removes an approved label. */
export const wipe = command(
  'wipe',
  findingsThat(({ name, writer }, { isDataHub }) => isDataHub && name !== 'break' && writer),
  async (finding, model, { catalog }) => {
    await catalog.ingest([
      aspects(urn(TABLES[finding.name]), { editableSchemaMetadata: { editableSchemaFieldInfo: [] } }),
    ]);
    finding.writer = null;
    askForScan(model, 'Scanned');
  },
);

/** DataHub starts, or stops, answering 403 to changes of labels. */
export const refuse = command(
  'refuse',
  ({ isDataHub }) => (isDataHub ? [{}] : []),
  (_, model, { catalog }) => {
    model.isRefusing = !model.isRefusing;
    catalog.standIn.sabotage = ({ name }) => (model.isRefusing && /tag/i.test(name) ? 403 : null);
  },
);

export const approve = command(
  'approve',
  findingsThat((finding) => isActive(finding) && !finding.writer),
  async (finding, model, { api, catalog }) => {
    const preview = await api.approvals.preview({ ...catalog, id: await findingId(catalog, finding.name) });
    const isWanted = ({ role, action }) =>
      finding.name === 'break' ? /incident/.test(action) : role === 'fix';
    const [{ approvalId: id }] = await catalog.approve(ticked(preview, isWanted));
    for (const earlier of model.approvals) earlier.isReplaced ||= earlier.finding === finding;
    const policyVersion = model.policy.version;
    model.approvals.push({
      id,
      finding,
      policyVersion,
      verdict: null,
      undo: null,
      retries: 0,
      undoRetries: 0,
    });
    write(model, model.approvals.at(-1));
  },
);

export const undo = command(
  'undo',
  ({ approvals }) => approvals.filter((approval) => !approval.undo),
  async (approval, model, { api, catalog }) => {
    approval.undoId = await api.approvals.undo({ ...catalog, approvalId: approval.id });
    takeBack(model, approval);
  },
);

const isRetriable = ({ status, undo, isReplaced, policyVersion, finding }, { policy }) =>
  !isReplaced &&
  (undo ? undo === 'failed' : status === 'failed' && policyVersion === policy.version && finding.isInSource);

export const retry = command(
  'retry',
  (model) => model.approvals.filter((approval) => isRetriable(approval, model)),
  async (approval, model, { api, catalog }) => {
    await api.approvals.retry({ ...catalog, approvalId: approval.undoId ?? approval.id });
    approval[approval.undo ? 'undoRetries' : 'retries']++;
    (approval.undo ? takeBack : write)(model, approval);
  },
);

export const accept = command(
  'accept',
  findingsThat((finding) => isActive(finding) && !finding.isAccepted),
  async (finding, model, { api, catalog }) => {
    await api.findings.accept(await selecting(catalog, finding));
    finding.isAccepted = true;
    model.trail.push('Accepted');
  },
);

export const dismiss = command(
  'dismiss',
  findingsThat(isActive),
  async (finding, model, { api, catalog }) => {
    await api.findings.dismiss({ ...(await selecting(catalog, finding)), reason: 'Meant.' });
    finding.isDismissed = true;
    finding.beforeDismissal = { status: finding.status, isAccepted: finding.isAccepted };
    model.trail.push('Dismissed');
    followIncident(model);
  },
);

export const reopen = command(
  'reopen',
  findingsThat(
    (finding) => shelfOf(finding) === 'backlog' || (finding.isDismissed && finding.status !== 'resolved'),
  ),
  async (finding, model, { api, catalog }) => {
    await api.findings.reopen(await selecting(catalog, finding));
    finding[finding.isDismissed ? 'isDismissed' : 'isAccepted'] = false;
    model.trail.push('Reopened');
    followIncident(model);
  },
);

async function editPolicy(model, catalog, changes) {
  const { isStrict, excluded } = Object.assign(model.policy, changes, { version: model.policy.version + 1 });
  await catalog.editPolicy({
    pii: { columnNames: isStrict ? ['badge number'] : [] },
    scope: { exclude: excluded.map((name) => TABLES[name]) },
  });
  model.trail.push('Policy');
  scan(model);
}

/** Tightens the policy, or loosens it again. */
export const editRule = command(
  'editRule',
  () => [{}],
  (_, model, { catalog }) => editPolicy(model, catalog, { isStrict: !model.policy.isStrict }),
);

/** Narrows the scope to leave a finding out, or restores it whole. */
export const editScope = command(
  'editScope',
  findingsThat(() => true),
  ({ name }, model, { catalog }) =>
    editPolicy(model, catalog, { excluded: model.policy.excluded.length > 0 ? [] : [name] }),
);
