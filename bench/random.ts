import { createHash } from 'node:crypto';

/** Draws that depend on the seed alone. */
export class Random {
  private draws = 0;

  constructor(private readonly seed: string) {}

  below(limit: number): number {
    return (
      createHash('sha256')
        .update(`${this.seed}/${this.draws++}`)
        .digest()
        .readUInt32BE() % limit
    );
  }

  chance(percent: number): boolean {
    return this.below(100) < percent;
  }

  pick<Item>(items: readonly Item[]): Item {
    const item = items[this.below(items.length)];
    if (item === undefined) throw new Error(`Seed ${this.seed} has nothing to pick from.`);
    return item;
  }

  /** Up to `size` different items, in a random order. */
  sample<Item>(items: readonly Item[], size: number): Item[] {
    const rest = [...items];
    return items.slice(0, size).flatMap(() => rest.splice(this.below(rest.length), 1));
  }
}
