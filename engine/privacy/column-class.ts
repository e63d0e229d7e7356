import {
  CATEGORIES,
  type Category,
  type Family,
  type Form,
  type PersonKind,
  type Role,
} from '@/engine/policy/categories';
import type { Evidence } from './evidence';

/** What personal data a column holds, and what shows it. */
export interface ColumnClass extends Evidence {
  category: Category;
  form: Form;
  /** Whose it is, where that shows. */
  kind?: PersonKind;
  /** It is about somebody who looks after the row, and is not its subject. */
  isOfStaff?: boolean;
}

/** A class that narrows down the crowd, without pointing to one person. */
export interface TraitClass extends ColumnClass {
  family: Family;
  /** A wider form, such as a birth year or a region, which narrows the crowd less. */
  isCoarse: boolean;
}

type Described = Pick<ColumnClass, 'category' | 'form'> & Partial<Pick<ColumnClass, 'basis'>>;

/** A hash of an identifier is a key that stands for the person, and a part of one only narrows the crowd. */
export function roleOf(found: Described): Role {
  const role = isByPolicy(found) ? 'identifier' : CATEGORIES[found.category].role;
  if (role !== 'identifier' || found.form === 'plain') return role;
  return found.form === 'hashed' ? 'key' : 'quasi-identifier';
}

/** "an email address, hashed". */
export function nounOf(found: Described): string {
  if (isByPolicy(found)) return 'personal data by your policy';
  const { noun, role } = CATEGORIES[found.category];
  if (found.form === 'hashed') return `${noun}, hashed`;
  return found.form === 'coarse' && role === 'identifier' ? `a part of ${noun}` : noun;
}

/** Only `pii.columnNames` makes a name mean personal data of no particular kind. */
function isByPolicy({ category, basis = 'name' }: Described): boolean {
  return category === 'user' && (basis === 'name' || basis === 'type');
}
