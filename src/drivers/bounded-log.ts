/** A log that keeps its newest entries and counts those it drops. */
export class BoundedLog<Entry> {
  entries: Entry[] = [];
  dropped = 0;

  constructor(private readonly capacity: number) {}

  add(entry: Entry): void {
    this.entries.push(entry);
    if (this.entries.length <= this.capacity) return;
    this.entries.shift();
    this.dropped++;
  }

  clear(): void {
    [this.entries, this.dropped] = [[], 0];
  }

  /** A notice about dropped entries, if there are any. */
  get loss(): string[] {
    return this.dropped > 0
      ? [`The log keeps the newest ${this.capacity}, and has dropped ${this.dropped} older.`]
      : [];
  }
}
