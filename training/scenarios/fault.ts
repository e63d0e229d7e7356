import type { Entity, Reference, Table } from './estate';
import type { Setting } from './setting';

/** A few tables with one detector's fault in them. */
export interface Planted {
  tables: Table[];
  entities?: Entity[];
  /** The tables as they were, for a fault that is a change. */
  baseline?: Table[];
  /** As a policy file has it. */
  policy?: object;
  /** The column that the rest of the estate may read. */
  outlet?: Reference;
}

/** By the name of the detector that finds each. */
export type Faults = Record<string, (setting: Setting) => Planted>;
