/** The ticked steps of a preview, as `approve` takes them. */
export function ticked(preview, isWanted = ({ isTicked }) => isTicked, choices = {}) {
  const digests = preview.steps
    .filter((step) => isWanted(step) && !step.obstacle)
    .map(({ digest }) => digest);
  return { id: preview.id, basis: preview.basis, digests, ...choices };
}

/** What a catalog says, without empty lists and stamps, and without what an undo may leave. */
export function essenceOf(entities) {
  const isGone = (urn, { status, incidentInfo }) =>
    /^urn:li:(tag|structuredProperty):/.test(urn) ||
    incidentInfo?.status.state === 'RESOLVED' ||
    (/^urn:li:(document|assertion|dataContract):/.test(urn) && status?.removed);
  const prune = (value) => {
    if (typeof value !== 'object' || value === null) return value;
    if (value.deprecated === false) return undefined;
    const members = Object.entries(value)
      .map(([key, member]) => [key, prune(member)])
      .filter(([, member]) => member !== undefined);
    if (members.every(([key]) => key === 'fieldPath')) return undefined;
    if (!Array.isArray(value)) return Object.fromEntries(members);
    // A label that is put back goes to the end of its list.
    return members
      .map(([, member]) => member)
      .sort((a, b) => ((a?.urn ?? a?.tag) < (b?.urn ?? b?.tag) ? -1 : 0));
  };
  return prune(Object.fromEntries([...entities].filter(([urn, aspects]) => !isGone(urn, aspects))));
}
