import { END_FIGURES, type FindingLine, PERIOD_FIGURES } from './period-report';
import type { Decision, FindingState, Standing, Tracked } from './trail';

interface History extends Pick<FindingLine, 'happened' | 'decisions'> {
  standing: Standing;
  /** Null while the policy has set it aside from the start, so that nobody has had it to fix. */
  openSince: string | null;
  firstSeenAt: string;
}

/** A dismissal that has run out is over, whether or not anything has noticed yet. `end` is the first moment after. */
function standingBefore(end: string, standing: Standing): Standing {
  if (standing.returnsAt === undefined || standing.returnsAt >= end) return standing;
  const { reason: _, by: __, returnsAt: ___, dueOnReturn, ...rest } = standing;
  return { ...rest, state: 'open', ...(dueOnReturn && { dueAt: dueOnReturn }) };
}

const needsAttention = (state: FindingState): boolean => state === 'open' || state === 'regressed';

/** Follows each finding through the trail, from its start. Only what happens from `since` on is counted. */
export class FindingHistories {
  private readonly all: History[] = [];
  private readonly byId = new Map<string, History>();

  constructor(private readonly since: string) {}

  track(at: string, { findings, isBaseline }: Tracked): void {
    for (const standing of findings) {
      const known = this.byId.get(standing.formerId ?? standing.id);
      const history = known ?? this.begin(at, standing);
      if (!isBaseline) this.move(history, at, known?.standing.state, standing);
      history.standing = standing;
      if (standing.formerId !== undefined) this.byId.delete(standing.formerId);
      if (standing.state === 'merged') this.byId.delete(standing.id);
      else this.byId.set(standing.id, history);
    }
  }

  decide({ at, action, actor, reason, findingId }: Decision): void {
    const history = this.byId.get(findingId);
    if (!history || at < this.since) return;
    history.happened[action] = at;
    history.decisions[action] = { actor, reason };
  }

  countOpen(end: string): number {
    let open = 0;
    for (const { standing } of this.all) if (needsAttention(standingBefore(end, standing).state)) open++;
    return open;
  }

  /** The findings that some figure counts, once the trail has been followed up to `end`. */
  lines(end: string): FindingLine[] {
    return this.all.map((history) => lineOf(history, end)).filter(({ countedIn }) => countedIn.length > 0);
  }

  private begin(at: string, standing: Standing): History {
    const { firstSeenAt } = standing;
    const history: History = {
      ...{ standing, happened: {}, decisions: {} },
      openSince: firstSeenAt ?? null,
      firstSeenAt: firstSeenAt ?? at,
    };
    this.all.push(history);
    return history;
  }

  private move(history: History, at: string, from: FindingState | undefined, standing: Standing): void {
    const { state: to, by = '', reason = null } = standing;
    if (from === to || to === 'merged') return;
    const { happened } = history;
    const note = (figure: keyof typeof happened): void => {
      if (at >= this.since) happened[figure] = at;
    };
    if (to === 'set-aside' && at >= this.since) {
      happened.setAside = at;
      history.decisions.setAside = { actor: by, reason };
    }
    if (history.openSince === null) {
      if (to === 'set-aside' || to === 'resolved') return;
      history.openSince = at;
      note('opened');
    } else if (to === 'resolved') note('fixed');
    else if (from === 'resolved') {
      happened.fixed = undefined;
      note('returned');
      // One whose fix was undone has been waiting all along.
      if (to === 'regressed') history.openSince = at;
    }
  }
}

function lineOf(history: History, end: string): FindingLine {
  const { happened, decisions, openSince, firstSeenAt } = history;
  const { formerId: _, firstSeenAt: __, ...standing } = standingBefore(end, history.standing);
  const { state } = standing;
  const isOpen = needsAttention(state);
  const atEnd = {
    open: isOpen,
    // One that is due on the period's last day is late only in the next period.
    overdue: isOpen && standing.dueAt !== undefined && Date.parse(standing.dueAt) + 1 < Date.parse(end),
    backlog: state === 'backlog',
    silenced: state === 'dismissed' || state === 'set-aside',
    notRechecked: standing.isUnchecked === true && state !== 'merged',
  };
  const since = openSince ?? firstSeenAt;
  return {
    ...standing,
    countedIn: [
      ...PERIOD_FIGURES.filter((figure) => happened[figure]),
      ...END_FIGURES.filter((figure) => atEnd[figure]),
    ],
    happened,
    decisions,
    openSince: since,
    ...(happened.fixed && { msToFix: Math.max(0, Date.parse(happened.fixed) - Date.parse(since)) }),
  };
}
