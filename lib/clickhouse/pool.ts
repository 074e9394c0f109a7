import pLimit, { type LimitFunction } from "p-limit";
import type { Connection } from "./engine.ts";

/** Gives each connection one statement at a time, which is all that an embedded connection can run. */
export class ConnectionPool {
  private readonly open: () => Promise<Connection>;
  private readonly idle: Connection[] = [];
  private readonly running = new Set<Promise<unknown>>();
  private readonly limit: LimitFunction;

  constructor(size: number, open: () => Promise<Connection>) {
    this.open = open;
    this.limit = pLimit(size);
  }

  use<T>(work: (connection: Connection) => Promise<T>): Promise<T> {
    const result = this.limit(async () => {
      const connection = this.idle.pop() ?? (await this.open());
      try {
        return await work(connection);
      } finally {
        this.idle.push(connection);
      }
    });
    this.running.add(result);
    return result.finally(() => this.running.delete(result));
  }

  async waitUntilIdle(): Promise<void> {
    while (this.running.size > 0) await Promise.allSettled(this.running);
  }

  async close(): Promise<void> {
    await this.waitUntilIdle();
    await Promise.all(this.idle.splice(0).map((connection) => connection.close()));
  }
}
