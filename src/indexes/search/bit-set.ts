/** A set of the numbers below some count. Operations change it in place. */
export class BitSet {
  private readonly words: Int32Array;

  constructor(readonly count: number) {
    this.words = new Int32Array((count + 31) >> 5);
  }

  has(member: number): boolean {
    return (this.words[member >> 5] & (1 << member)) !== 0;
  }

  addAll(members: Int32Array, start: number, end: number): void {
    const { words } = this;
    for (let at = start; at < end; at++) words[members[at] >> 5] |= 1 << members[at];
  }

  copy(): BitSet {
    return new BitSet(this.count).or(this);
  }

  or({ words }: BitSet): this {
    for (let i = 0; i < words.length; i++) this.words[i] |= words[i];
    return this;
  }

  and({ words }: BitSet): this {
    for (let i = 0; i < words.length; i++) this.words[i] &= words[i];
    return this;
  }

  not(): this {
    const { words, count } = this;
    for (let i = 0; i < words.length; i++) words[i] = ~words[i];
    if (count % 32 !== 0) words[words.length - 1] &= ~(-1 << count);
    return this;
  }

  /** Asks about each member, in ascending order. */
  keep(test: (member: number) => boolean): this {
    for (const member of this.members()) if (!test(member)) this.words[member >> 5] &= ~(1 << member);
    return this;
  }

  members(): Int32Array {
    const { words } = this;
    const members: number[] = [];
    for (let i = 0; i < words.length; i++) {
      for (let rest = words[i]; rest !== 0; rest &= rest - 1) members.push(32 * i + 31 - Math.clz32(rest & -rest));
    }
    return Int32Array.from(members);
  }
}
