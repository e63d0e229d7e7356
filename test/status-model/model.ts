// What the console should say after any sequence of events, worked out with none of its own code.

/** `email` and `badge` are fixed with a label. `badge` is reported only under a strict policy. `break` is only recorded. */
export const NAMES = ['email', 'badge', 'break'];

export function createModel(isDataHub) {
  const model = {
    isDataHub,
    isRefusing: false,
    policy: { isStrict: false, excluded: [], version: 0 },
    /** The trail's entries that no later event renames. */
    trail: [isDataHub ? 'Scanned' : 'Imported'],
    approvals: [],
    findings: NAMES.map((name) => ({
      name,
      isInSource: true,
      /** The approval whose label or incident the catalog shows. */
      writer: null,
      /** Null until it is first found. The rest lies over it, and lifts without changing it. */
      status: null,
      isAccepted: false,
      isDismissed: false,
      isSetAside: false,
      news: new Set(),
    })),
  };
  scan(model);
  for (const { news } of model.findings) news.clear();
  return model;
}

export function shelfOf({ status, isAccepted, isDismissed, isSetAside }) {
  if (status === 'resolved' || status === null) return status;
  if (isDismissed || isSetAside) return 'dismissed';
  return isAccepted ? 'backlog' : status;
}

export const isActive = (finding) => ['open', 'regressed', 'backlog'].includes(shelfOf(finding));

export function askForScan(model, label) {
  for (const { news } of model.findings) news.clear();
  model.trail.push(label);
  scan(model);
}

export function scan(model) {
  for (const finding of model.findings) {
    const hasProblem = finding.isInSource && (finding.name === 'break' || !finding.writer);
    const isReported = finding.name !== 'badge' || model.policy.isStrict;
    const isUnresolved = finding.status !== null && finding.status !== 'resolved';
    const isFound = hasProblem && (isReported || isUnresolved);
    if (isFound) find(finding, !isReported || model.policy.excluded.includes(finding.name));
    else if (isUnresolved) resolve(finding);
    if (finding.name !== 'break') judgeFixes(model, finding, isFound);
  }
  followIncident(model);
}

function find(finding, isHidden) {
  const isNew = finding.status === null;
  const isBack = finding.status === 'resolved' && !finding.isDismissed;
  if (isNew) finding.status = 'open';
  if (isBack) finding.status = finding.isFixUndone ? 'open' : 'regressed';
  if (isBack) finding.isAccepted = finding.isFixUndone && finding.wasAccepted;
  if (finding.status === 'resolved') Object.assign(finding, finding.beforeDismissal);
  if (isHidden && !finding.isSetAside && !finding.isDismissed) finding.news.add('set aside');
  const isNews = isNew || (isBack && !finding.isFixUndone) || finding.isUnannounced;
  if (isNews && !isHidden) finding.news.add('appeared');
  finding.isUnannounced = isNews && isHidden;
  finding.isSetAside = isHidden;
}

function resolve(finding) {
  finding.wasAccepted = finding.isAccepted;
  Object.assign(finding, { status: 'resolved', isAccepted: false, isSetAside: false, isFixUndone: false });
  finding.isUnannounced = false;
  finding.news.add('resolved');
}

function judgeFixes(model, finding, isFound) {
  for (const approval of model.approvals) {
    if (approval.finding !== finding || approval.status !== 'confirmed' || approval.undo === 'confirmed')
      continue;
    const before = approval.verdict;
    if (!isFound && before === null) approval.verdict = 'verified';
    if (isFound && before === 'verified') approval.verdict = 'regressed';
    if (approval.verdict !== before) model.trail.push(isFound ? 'Regressed' : 'Verified');
  }
}

/** An incident is open for as long as its finding is. A dismissal only suspends it. */
export function followIncident(model) {
  const finding = model.findings.find(({ name }) => name === 'break');
  if (finding.writer && !isActive(finding)) {
    Object.assign(finding, { suspended: finding.writer, writer: null });
    model.trail.push('Closed');
  }
  if (finding.status === 'resolved' || finding.suspended?.undo) finding.suspended = null;
  if (finding.suspended && isActive(finding)) {
    Object.assign(finding, { writer: finding.suspended, suspended: null });
    model.trail.push('Restored');
    scan(model);
  }
}

const isRefused = (model, { name }) => model.isRefusing && name !== 'break';

export function write(model, approval) {
  approval.status = isRefused(model, approval.finding) ? 'failed' : 'confirmed';
  if (approval.status === 'confirmed') approval.finding.writer = approval;
  else approval.hasFailed = true;
  scan(model);
}

export function takeBack(model, approval) {
  const { finding } = approval;
  const isInPlace = finding.writer === approval;
  approval.undo = isInPlace && isRefused(model, finding) ? 'failed' : 'confirmed';
  if (approval.undo === 'failed') approval.hasUndoFailed = true;
  else if (isInPlace) Object.assign(finding, { writer: null, isFixUndone: finding.name !== 'break' });
  scan(model);
}

/** In the shape that `readScreens` gives. */
export function expectedScreens({ findings, approvals, trail }) {
  const namesOf = (isWanted) =>
    findings
      .filter(isWanted)
      .map(({ name }) => name)
      .sort();
  const isOnlySetAside = ({ isSetAside, isDismissed }) => isSetAside && !isDismissed;
  const needsAttention = (finding) => ['open', 'regressed'].includes(shelfOf(finding));
  const fixes = approvals.filter(({ finding, status }) => finding.name !== 'break' && status === 'confirmed');
  const countFixes = (isCounted) => fixes.filter(isCounted).length;
  const asked = (label, failed, status) => (status === 'failed' ? failed : label);
  const entriesOf = ({ status, undo, retries, undoRetries }) => [
    asked('Approved', 'Write failed', status),
    ...Array(retries).fill(asked('Retried', 'Retry failed', status)),
    ...(undo ? [asked('Undone', 'Undo failed', undo)] : []),
    ...Array(undoRetries).fill(asked('Retried', 'Retry failed', undo)),
  ];
  const idsOf = (isWanted) => approvals.filter(isWanted).map(({ id }) => id);
  return {
    inbox: Object.fromEntries(findings.filter(shelfOf).map((finding) => [finding.name, shelfOf(finding)])),
    overview: {
      attention: findings.filter(needsAttention).length,
      appeared: namesOf(
        (one) => one.news.has('appeared') && one.status !== 'resolved' && !isOnlySetAside(one),
      ),
      fixed: namesOf(({ news, status }) => news.has('resolved') && status === 'resolved'),
      setAside: namesOf((one) => one.news.has('set aside') && isOnlySetAside(one)),
    },
    offersApproval: namesOf(isActive),
    approvals: approvals.map(({ status, verdict, undo }) =>
      undo ? asked('undone', 'undo-failed', undo) : (verdict ?? status),
    ),
    trackRecord: {
      applied: fixes.length,
      verified: countFixes(({ verdict }) => verdict !== null),
      regressed: countFixes(({ verdict }) => verdict === 'regressed'),
      undone: countFixes(({ undo }) => undo === 'confirmed'),
      held: countFixes(({ verdict, undo }) => verdict === 'verified' && undo !== 'confirmed'),
    },
    trail: [...trail, ...approvals.flatMap(entriesOf)].sort(),
    searchForFailed: {
      approved: idsOf(({ hasFailed }) => hasFailed),
      undone: idsOf(({ hasUndoFailed }) => hasUndoFailed).length,
    },
    catalog: namesOf(({ writer }) => writer),
  };
}
