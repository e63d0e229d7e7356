export interface FactState {
  /** Everything that stands where the fact would, over all aliases: a column's labels, an asset's owners. */
  neighbours: string[];
  /** How the fact itself appears among them. */
  entry: string;
  /** The neighbours that writing it would take the place of. */
  displaces?: string[];
  /** Whether it stands in any form, so that writing it is needless. */
  isHeld: boolean;
  /** Whether it stands just as we write it, so that removing it would touch nobody else's work. */
  isHeldAsOurs: boolean;
}

export function among(neighbours: string[], entry: string): FactState {
  const isHeld = neighbours.includes(entry);
  return { neighbours, entry, isHeld, isHeldAsOurs: isHeld };
}

export function alone(entry: string, isHeld: boolean): FactState {
  return among(isHeld ? [entry] : [], entry);
}
