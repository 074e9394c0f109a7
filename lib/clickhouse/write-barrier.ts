/** Runs writes concurrently, except during a pause. */
export class WriteBarrier {
  private readonly running = new Set<Promise<unknown>>();
  private readonly pauses = new Set<Promise<unknown>>();

  async run<T>(work: () => Promise<T>): Promise<T> {
    while (this.pauses.size > 0) await Promise.allSettled(this.pauses);
    return trackPromise(this.running, work());
  }

  /** Waits for running writes to settle, then runs `work` while blocking new writes. */
  pause<T>(work: () => Promise<T>): Promise<T> {
    return trackPromise(this.pauses, Promise.allSettled(this.running).then(work));
  }
}

function trackPromise<T>(set: Set<Promise<unknown>>, work: Promise<T>): Promise<T> {
  const result = work.finally(() => set.delete(result));
  set.add(result);
  return result;
}
