import { isPresent, NONE, unique, uniqueBy } from '@/engine/base/collections';
import type { Cte, Name, Query, SetOperation, With } from '../syntax';
import { apply, constant, type SqlTable, sourcesOf, type Term, unionOf } from '../term';
import type { Analysis } from './analysis';
import { unknownRelation } from './bind-from';
import { noteUnionFlaws } from './flaws';
import {
  computed,
  findAnyCase,
  mergeFilters,
  type OpaqueSource,
  type OutputColumn,
  type Relation,
} from './relation';
import { resolveSelect } from './resolve-select';
import type { Scope } from './scope';

export function resolveQuery(query: Query, scope: Scope): Relation {
  switch (query.kind) {
    case 'select':
      return resolveSelect(query, scope);
    case 'with':
      return resolveWith(query, scope);
    case 'unreadable':
      return unknownRelation(`Lineage cannot be read from ${query.what}.`, query.what, scope);
    default:
      return combine(
        query,
        query.branches.map((branch) => resolveQuery(branch, scope)),
        scope.analysis,
      );
  }
}

function resolveWith({ ctes, scalars = [], isRecursive, body }: With, outer: Scope): Relation {
  const { analysis } = outer;
  const resolvers: (() => Relation)[] = [];
  const names = new Set<string>();
  let scope = outer.nested();
  for (const { expr, alias } of scalars) if (alias) scope.define(alias, expr);
  for (const cte of ctes) {
    // Each CTE sees those before it, so one may take the name of the table that it reads.
    const before = scope;
    const key = analysis.keyOf(cte.name);
    if (names.has(key)) analysis.flaws.add(`has two CTEs named ${cte.name.text}.`);
    names.add(key);
    let relation: Relation | undefined;
    const resolve = (): Relation => {
      analysis.explained.delete(cte);
      relation ??= resolveCte(cte, before, isRecursive);
      return relation;
    };
    resolvers.push(resolve);
    // The names in a CTE that is never looked at mean nothing.
    analysis.explained.add(cte);
    scope = scope.nested();
    scope.cte = { key, resolve };
  }
  const relation = resolveQuery(body, scope);

  if (analysis.rules.checksUnreadCtes) {
    const wasMuted = analysis.isMuted;
    analysis.isMuted = true;
    for (const resolve of resolvers) resolve();
    analysis.isMuted = wasMuted;
  }
  return relation;
}

function resolveCte({ name, columnAliases, query }: Cte, outer: Scope, isRecursive: boolean): Relation {
  const { analysis } = outer;
  const [anchor, ...steps] = query.kind === 'union' ? query.branches : [];
  const mayRecurse = isRecursive || analysis.rules.recursesUnasked;
  if (query.kind !== 'union' || !anchor || !mayRecurse)
    return renameColumns(resolveQuery(query, outer), columnAliases, analysis);

  const start = renameColumns(resolveQuery(anchor, outer), columnAliases, analysis);
  const scope = outer.nested();
  let current = start;
  let isRead = false;
  scope.cte = {
    key: analysis.keyOf(name),
    resolve() {
      isRead = true;
      return current;
    },
  };
  // Each round can carry a source one column further, so rounds go on until none arrives.
  const weigh = ({ columns }: Relation): number =>
    columns.reduce((sum, { term }) => sum + sourcesOf(term).size, 0);
  while (true) {
    const next = combine(query, [start, ...steps.map((step) => resolveQuery(step, scope))], analysis);
    if (!isRead || weigh(next) <= weigh(current)) return next;
    current = next;
  }
}

function combine(
  { kind, isByName, isDistinct }: SetOperation,
  branches: Relation[],
  analysis: Analysis,
): Relation {
  const [first = { columns: NONE, opaques: NONE, filters: NONE }, ...others] = branches;
  if (others.length === 0) return first;
  analysis.noteRowStep(isDistinct ? kind : `${kind} all`);
  if (isDistinct || kind !== 'union') for (const branch of branches) analysis.noteCompared(branch);
  const merge = (lead: OutputColumn, members: OutputColumn[]): OutputColumn => ({
    name: lead.name,
    key: lead.key,
    term:
      kind === 'union'
        ? unionOf(members.map(({ term }) => term))
        : subtract(
            kind,
            members.map(({ term }) => term),
          ),
    starred: isByName ? starredByName(members) : lead.starred,
    trailedBy: lead.trailedBy,
    filters: mergeFilters(...members.map(({ filters }) => filters)),
  });
  const filters = mergeFilters(...branches.map((branch) => branch.filters));

  if (isByName) {
    const leads = uniqueBy(
      branches.flatMap(({ columns }) => columns),
      ({ key }) => key?.toLowerCase(),
    );
    const columns = leads.map((lead) =>
      merge(
        lead,
        branches.flatMap((branch) => columnIn(branch, lead) ?? []),
      ),
    );
    return { columns, filters, opaques: branches.some(isOpen) ? [acrossBranches(branches)] : NONE };
  }
  if (branches.every((branch) => branch.columns.length === 0) && branches.some(isOpen))
    return { columns: NONE, filters, opaques: [acrossBranches(branches)] };

  // Columns pair up by position, which unknown ones would shift, and which a dropped one breaks.
  for (const branch of branches) analysis.noteStarOver(branch.opaques);
  const isLockstep = others.every(({ columns }) =>
    columns.every((column, at) => column.starred[0] === first.columns[at]?.starred[0]),
  );
  const isUneven =
    !branches.some(isOpen) && others.some(({ columns }) => columns.length !== first.columns.length);
  noteUnionFlaws(branches, analysis);
  for (const { columns } of isLockstep && !isUneven ? NONE : branches) {
    for (const column of columns) analysis.need(column);
    analysis.noteStarInto(isUneven ? 'uneven-union' : 'union', columns);
  }
  const aligned = isOpen(first) ? [first] : branches.filter((branch) => !isOpen(branch));
  const columns = first.columns.map((lead, at) =>
    merge(lead, aligned.map((branch) => branch.columns[at]).filter(isPresent)),
  );
  return { columns, filters, opaques: first.opaques };
}

/** Matched by name, a column that only one branch has goes when that branch loses it. */
function starredByName([first, ...others]: OutputColumn[]): OutputColumn['starred'] {
  return first && others.every(({ term }) => term === first.term) ? first.starred : NONE;
}

/** The first branch gives the values. The others only decide which of them stay. */
function subtract(kind: string, [first = constant('?'), ...others]: Term[]): Term {
  return unionOf([first, apply(kind, [first, ...others])]);
}

function isOpen({ opaques }: Relation): boolean {
  return opaques.length > 0;
}

function columnIn(
  { columns, opaques }: Relation,
  { name, key }: Pick<OutputColumn, 'name' | 'key'>,
): OutputColumn | undefined {
  if (name === null || key === null) return undefined;
  return findAnyCase(columns, key) ?? (opaques.length === 1 ? opaques[0]?.columnNamed(name, key) : undefined);
}

/** Stars over unknown tables are unioned when the tables are alike, so a name is taken from each. */
function acrossBranches(branches: Relation[]): OpaqueSource {
  return {
    what: unique(branches.flatMap(({ opaques }) => opaques.map(({ what }) => what))).join(' and '),
    columnNamed(name, key) {
      const members = branches.flatMap((branch) => columnIn(branch, { name, key }) ?? []);
      return members.length === 0
        ? undefined
        : {
            ...computed(name, key, unionOf(members.map(({ term }) => term))),
            starred: members.flatMap(({ starred }) => starred),
          };
    },
  };
}

/** Applies a list such as `t(a, b)`, which names columns by position. */
export function renameColumns(relation: Relation, names: readonly Name[], analysis: Analysis): Relation {
  if (names.length === 0) return relation;
  analysis.noteStarOver(relation.opaques);
  const known = isOpen(relation) ? NONE : relation.columns;
  const renamed = names.map((name, at) =>
    computed(
      analysis.spell(name),
      analysis.keyOf(name),
      known[at]?.term ?? constant('?'),
      known[at]?.filters,
    ),
  );
  // Under a star, a name falls to another column once an earlier one has gone.
  for (const column of known.slice(0, names.length)) analysis.need(column);
  const tableOf = (column?: OutputColumn): SqlTable | undefined =>
    column?.trailedBy ?? column?.starred[0]?.table;
  const last = tableOf(known[names.length - 1]);
  const shifting = known.slice(0, names.length).filter((column) => tableOf(column) !== last);
  analysis.noteStarInto('alias-list', shifting);
  const end = renamed.at(-1);
  if (end && last) end.trailedBy = last;
  return { ...relation, columns: [...renamed, ...known.slice(names.length)] };
}
