import { CATEGORIES, harmRankOf, isEvent, isSpecial } from '@/engine/policy/categories';
import type { ColumnClass } from './column-class';
import { outranks } from './evidence';

/** A source's class, as it arrives. */
export interface Arrival {
  found: ColumnClass;
  isCopy: boolean;
}

/** The class of a column, from what it claims for itself and what arrives in it. */
export function inheritClass(own: ColumnClass | null, arrivals: readonly Arrival[]): ColumnClass | null {
  const best = arrivals.reduce<Arrival | null>((a, b) => (!a || isGraver(b.found, a.found) ? b : a), null);
  if (!own || !best || own.basis === 'policy') return own ?? best?.found ?? null;
  const { found: inherited, isCopy } = best;
  if (inherited.category === 'user') return own;
  if (own.category === 'user') return inherited;
  if (inherited.basis === 'policy' && isCopy) return inherited;
  if (isEvent(own.category) !== isEvent(inherited.category))
    return isEvent(own.category) && !own.label ? inherited : own;

  const [mine, theirs] = [CATEGORIES[own.category], CATEGORIES[inherited.category]];
  const form =
    inherited.form === 'plain' || (inherited.form === 'coarse' && mine.role === 'key')
      ? own.form
      : inherited.form;
  // A column that is `region` all the way down shows its own name, and not that of a distant source.
  const inForm = (found: ColumnClass): ColumnClass => (found.form === form ? found : { ...found, form });
  if (own.category === inherited.category) return inForm(outranks(inherited, own) ? inherited : own);
  // An age is made from a birth date, and a full name from a first. Its own name says best what is left.
  const isAlike = mine.family === theirs.family && mine.role === theirs.role;
  if (outranks(own, inherited) || (isAlike && !isCopy)) return isAlike ? inForm(own) : own;
  if (mine.role === 'key' && inherited.form === 'hashed') return own;
  // A name cannot make a copy harmless, and some connectors give a person's key as the source of their name.
  if (isCopy)
    return theirs.role === 'key' ||
      (harmRankOf(own.category) > harmRankOf(inherited.category) && !outranks(inherited, own))
      ? own
      : inherited;
  const isHidden =
    isSpecial(inherited.category) || theirs.role === 'identifier' ? inherited.form === 'plain' : false;
  return isHidden && harmRankOf(inherited.category) > harmRankOf(own.category) ? inherited : own;
}

function isGraver(a: ColumnClass, b: ColumnClass): boolean {
  const difference =
    harmRankOf(a.category) - harmRankOf(b.category) ||
    Number(a.form === 'plain') - Number(b.form === 'plain');
  return difference === 0 ? outranks(a, b) : difference > 0;
}
