import type { Join, Name } from '../syntax';
import { apply, type Term } from '../term';
import { askMysteries } from './guess-name';
import { noteMissing, noteNaturalKeys, noteRivals } from './name-facts';
import { computed, findAnyCase, type OutputColumn, type Relation } from './relation';
import type { Scope } from './scope';

/** USING makes one column of each key. Most dialects then move it to the front. */
export function mergeKeys(
  left: Relation,
  right: Relation,
  { side, using }: Pick<Join, 'side' | 'using'>,
  scope: Scope,
  conditions: Term[],
): readonly OutputColumn[] {
  const { analysis } = scope;
  if (using.length === 0)
    return left.columns.length === 0 ? right.columns : [...left.columns, ...right.columns];
  if (using === 'natural' && left.opaques.length + right.opaques.length > 0)
    analysis.blindSpots.add('A NATURAL JOIN matches columns that are unknown.');
  const keyIn = (relation: Relation, name: Name): OutputColumn | undefined => {
    const column = findAnyCase(relation.columns, analysis.keyOf(name));
    if (column && using !== 'natural') noteRivals(name, column, relation.columns, [], scope);
    if (column || relation.opaques.length > 0)
      return column ?? askMysteries(relation.opaques, name, analysis);
    const lost = noteMissing(name, [relation], analysis);
    if (!lost) analysis.blindSpots.add(`The join key ${name.text} is not on both sides.`);
    return lost;
  };
  if (using === 'natural') {
    scope.hasNaturalJoin = true;
    noteNaturalKeys(left, right, analysis);
    noteNaturalKeys(right, left, analysis);
  }
  const merged = new Map<OutputColumn, OutputColumn>();
  const absorbed = new Set<OutputColumn>();

  for (const name of using === 'natural' ? sharedNames(left, right) : using) {
    const [a, b] = [keyIn(left, name), keyIn(right, name)];
    for (const column of using === 'natural' ? [] : [a, b]) if (column) analysis.need(column, name.span);
    if (!a || !b) continue;
    const equality = apply('=', [a.term, b.term]);
    conditions.push(equality);
    analysis.use('JOIN', equality);
    analysis.noteRowStep('on', [equality]);
    analysis.noteEquality(a.term, b.term);
    absorbed.add(b);
    if (side === 'full') merged.set(a, computed(a.name, a.key, apply('coalesce', [a.term, b.term])));
    else merged.set(a, side === 'right' ? b : a);
  }

  const rest = right.columns.filter((column) => !absorbed.has(column));
  if (analysis.rules.movesUsingKeysFirst)
    return [...merged.values(), ...left.columns.filter((column) => !merged.has(column)), ...rest];
  return [...new Set([...left.columns, ...merged.keys()])]
    .map((column) => merged.get(column) ?? column)
    .concat(rest);
}

function sharedNames(left: Relation, right: Relation): Name[] {
  return left.columns.flatMap(({ key }) =>
    key && findAnyCase(right.columns, key) ? { text: key, isQuoted: true } : [],
  );
}
