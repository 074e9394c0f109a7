/** The reference model: full-recompute field history on ClickHouse, used as an oracle and a baseline. */
import { type Engine, readBenchSql } from "../engine.ts";

export interface Reference {
  /** Loads a JSON Lines export whose ids are in `id`. */
  load(path: string, at: number): Promise<void>;
  recompute(): Promise<void>;
}

export async function openReference(engine: Engine, ignored: readonly string[] = []): Promise<Reference> {
  await engine.run(readBenchSql("reference/create"));
  return {
    load: (path, at) => engine.run(readBenchSql("reference/load"), { path, at, ignored }),
    recompute: () => engine.run(readBenchSql("reference/recompute"), { ignored }),
  };
}
