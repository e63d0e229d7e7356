// What an auditor would do with an exported trail and docs/report.md. It uses none of the report's code.

const OPEN = ['open', 'regressed'];

/** The ids behind each figure, for a catalog in which no finding changed its id. */
export function recount(trail, { since, until }) {
  const entries = trail.filter(({ at }) => at < until);
  const during = entries.filter(({ at }) => at >= since);
  const receiptsOf = (wanted) => entries.filter(({ action }) => action === wanted);
  const rows = receiptsOf('tracked').flatMap(({ at, receipt }) =>
    receipt.findings.map((row) => ({ ...row, at })),
  );
  const ids = [...new Set(rows.map(({ id }) => id))].sort();
  const idsWhose = (isCounted) => ids.filter((id) => isCounted(rows.filter((row) => row.id === id)));
  const atEnd = (isCounted) => idsWhose((own) => isCounted(own.at(-1)));
  const decided = (wanted) =>
    ids.filter((id) => during.some(({ action, findingId }) => action === wanted && findingId === id));
  const changes = (own) => own.filter(({ state }, at) => state !== own[at - 1]?.state);
  const opening = (own) => own.find(({ state }) => state !== 'set-aside' && state !== 'resolved');
  const sinceOpening = (own) => (opening(own) ? changes(own.slice(own.indexOf(opening(own)))) : []);

  const seen = new Map();
  for (const { receipt } of receiptsOf('observed')) {
    for (const key of receipt.gone) seen.delete(key);
    for (const one of receipt.changed) seen.set(one.key, one);
  }
  const columns = [...seen.values()].flatMap(({ personal = [] }) => personal);
  return {
    opened: idsWhose((own) => opening(own)?.at >= since),
    fixed: idsWhose(
      (own) => sinceOpening(own).at(-1)?.state === 'resolved' && changes(own).at(-1).at >= since,
    ),
    returned: idsWhose((own) =>
      sinceOpening(own).some(({ at }, index, all) => at >= since && all[index - 1]?.state === 'resolved'),
    ),
    accepted: decided('accepted'),
    dismissed: decided('dismissed'),
    setAside: idsWhose((own) => changes(own).some(({ at, state }) => at >= since && state === 'set-aside')),
    open: atEnd(({ state }) => OPEN.includes(state)),
    overdue: atEnd(({ state, dueAt }) => OPEN.includes(state) && Date.parse(dueAt) < Date.parse(until) - 1),
    backlog: atEnd(({ state }) => state === 'backlog'),
    silenced: atEnd(({ state }) => state === 'dismissed' || state === 'set-aside'),
    notRechecked: atEnd(({ isUnchecked }) => isUnchecked),
    scans: during.filter(({ action }) => action === 'scanned' || action === 'imported').length,
    columns: columns.length,
    labelled: columns.filter(({ label }) => label === 'labelled').length,
  };
}
