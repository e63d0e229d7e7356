import * as z from 'zod';
import { clauseSchema, describeClause, identityOf, inForce, slotOf } from '@/engine/catalog/contracts/clause';
import { assertionInfoOf, clausesIn } from '@/engine/catalog/contracts/own-assertion';
import { defineKind, factSchema } from './kind';

/** One promise in our schema assertion on `asset`. */
export const clause = defineKind({
  schema: factSchema('clause', { asset: z.string(), clause: clauseSchema }),
  key: ({ clause }) => [identityOf(clause)],
  describe({ clause }, want) {
    if (clause.kind === 'meaning') return `${want ? 'Pin' : 'Unpin'} the meaning of ${clause.name}`;
    if (clause.kind === 'release')
      return `${want ? 'Stop requiring' : 'Again require'} the column ${clause.name}`;
    return `${want ? 'Assert' : 'Stop asserting'} that ${describeClause(clause)}`;
  },
  state({ entity, clause }, view) {
    const all = clausesIn(view.get(entity));
    const standing = inForce(all);
    return {
      neighbours: standing.map(describeClause),
      entry: describeClause(clause),
      displaces: standing.filter((other) => slotOf(other) === slotOf(clause)).map(describeClause),
      isHeld: standing.map(identityOf).includes(identityOf(clause)),
      isHeldAsOurs: all.map(identityOf).includes(identityOf(clause)),
    };
  },
  // The assertion is written whole, with the clauses that other approvals gave it. It goes with its last clause.
  aspects({ entity, asset, clause }, want, view, stamp) {
    const others = clausesIn(view.get(entity)).filter((other) => identityOf(other) !== identityOf(clause));
    const clauses = want ? [...others, clause] : others;
    const isEmpty = clauses.length === 0;
    return [
      // Even as it goes, so that a clause which somebody has just added is a conflict, and is not deleted with it.
      ['UPSERT', 'assertionInfo', assertionInfoOf(asset, isEmpty ? [clause] : clauses, stamp)],
      ['UPSERT', 'status', { removed: isEmpty }],
    ];
  },
});
