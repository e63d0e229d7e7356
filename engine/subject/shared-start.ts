import { listOf } from '@/engine/base/prose';
import { mention } from '@/engine/catalog/asset-summary';
import type { Column } from '@/engine/catalog/types';
import { counterpartOf, isDeclaredUnique } from './composite-keys';
import type { SubjectContext } from './context';
import type { Condition, Match } from './matches';
import type { Route } from './routes';
import { columnNameOf, type SqlTable } from './sql-table';

/** How a statement counts the people who have the parameter's value. */
export interface Headcount {
  table: SqlTable;
  match: Match;
  /** Quoted. The column that tells them apart. */
  key: string;
}

export interface SharedStart {
  /** For each database that has a whole copy of the table of people. */
  headcounts: ReadonlyMap<string, Headcount>;
  cautions: string[];
}

/** A couple or a family may sign up with one email address, and only one of them has asked to be erased. */
export function guardSharedStart(
  context: SubjectContext,
  routes: readonly Route[],
  conditions: readonly Condition[],
): SharedStart {
  const headcounts = new Map<string, Headcount>();
  const start = routes[0]?.key.origin;
  const person = start && personKeyBeside(context, start, routes);
  if (!start || !person) return { headcounts, cautions: [] };

  const byAsset = new Map(conditions.map((condition) => [condition.table.asset, condition]));
  for (const mirror of context.mirrorsOf(person.asset)) {
    const condition = byAsset.get(mirror);
    if (!condition || headcounts.has(condition.table.database)) continue;
    const { table } = condition;
    const match = [condition.match, condition.fallback].find((one) => one && !one.bridge);
    const own = counterpartOf(context, person, mirror);
    const key = own && columnNameOf(own, table.dialect);
    if (match && key) headcounts.set(table.database, { table, match, key });
  }

  const databases = new Set(conditions.map(({ table }) => table.database));
  const unguarded = [...databases].filter((database) => !headcounts.has(database));
  const sentences = [
    `Several people in ${mention(person.asset)} may share one ${start.name}.`,
    headcounts.size > 0 && 'The DELETEs then remove nothing.',
    unguarded.length > 0 && `Those in ${listOf(unguarded)} cannot check that, so check before you run them.`,
    `If its SELECT finds several, start again from the ${person.name} of each row that is theirs.`,
  ];
  return { headcounts, cautions: [sentences.filter(Boolean).join(' ')] };
}

/** The key of the people who have the address. Where it has parts, one person may have a row in each shop. */
function personKeyBeside(context: SubjectContext, start: Column, routes: readonly Route[]): Column | null {
  const { classifier, derivations } = context;
  const starts = [start, ...derivations.of(start).roots];
  const isEmail = classifier.classOf(start)?.category === 'user.contact.email';
  if (!isEmail || starts.some((column) => isDeclaredUnique(context, column))) return null;
  const route = routes.find(
    ({ key, home, surrogate }) =>
      key.level === 'person' && !surrogate && starts.some(({ asset }) => asset === home?.asset),
  );
  const isWhole = route && route.parts.declared.length + route.parts.likely.length === 0;
  return isWhole ? route.home : null;
}
