/** Counts how often each size occurs. Many groups can only be small ones, and an array counts those far faster. */
export class Occurrences {
  private readonly small = new Int32Array(1024);
  private readonly large = new Map<number, number>();

  static in(sizes: Int32Array): Occurrences {
    const found = new Occurrences();
    for (let at = 0; at < sizes.length; at++) found.add(sizes[at] ?? 0);
    return found;
  }

  add(size: number): void {
    if (size < this.small.length) this.small[size] = (this.small[size] ?? 0) + 1;
    else this.large.set(size, (this.large.get(size) ?? 0) + 1);
  }

  /** Each size above 0 that occurs, and how often, smallest first. */
  list(): [size: number, times: number][] {
    return [...this.small.entries(), ...this.large]
      .filter(([size, times]) => size > 0 && times > 0)
      .sort(([a], [b]) => a - b);
  }
}
