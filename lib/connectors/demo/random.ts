/** A seeded pseudorandom number generator. */
export class Random {
  private state: number;
  constructor(state: number) {
    this.state = state;
  }

  /** Returns a number in [0, 1): a Weyl sequence passed through MurmurHash3's finalizer. */
  generateFloat(): number {
    this.state = (this.state + 0x9e3779b9) | 0;
    let mixed = Math.imul(this.state ^ (this.state >>> 16), 0x85ebca6b);
    mixed = Math.imul(mixed ^ (mixed >>> 13), 0xc2b2ae35);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  }

  generateBoolean(probability: number): boolean {
    return this.generateFloat() < probability;
  }

  /** Returns an integer in [min, max]. */
  generateInteger(min: number, max: number): number {
    return min + Math.floor(this.generateFloat() * (max - min + 1));
  }

  pickItem<T>(items: readonly T[]): T {
    return items[this.generateInteger(0, items.length - 1)] as T;
  }

  pickWeightedItem<T extends { weight: number }>(items: readonly T[]): T {
    let remainingWeight = this.generateFloat() * items.reduce((sum, { weight }) => sum + weight, 0);
    for (const item of items) {
      remainingWeight -= item.weight;
      if (remainingWeight < 0) return item;
    }
    return items[0] as T;
  }

  /** Returns a non-negative integer whose expected value is `mean`. */
  generateCount(mean: number): number {
    return Math.floor(mean * (0.5 + this.generateFloat()) + this.generateFloat());
  }
}
