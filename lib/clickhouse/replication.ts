/** A `Replicated` database replicates table definitions only. These changes make it replicate rows consistently too. */
import type { ClickHouseSettings } from "@clickhouse/client";

/**
 * An insert returns once a majority of replicas has it, and a read sees every such insert. ClickHouse guarantees the
 * latter only without parallel quorum inserts, so the inserts into one table must be serialized.
 */
export const REPLICATION_SETTINGS: ClickHouseSettings = {
  insert_quorum: "auto",
  insert_quorum_parallel: 0,
  alter_sync: "2",
};

/** Makes `sql` create replicated tables, and read parts and kill queries on every replica. */
export function toReplicatedSql(sql: string, database: string): string {
  // A Replicated database defines a cluster with its own name, and supplies the engine's Keeper path.
  return sql
    .replace(/\bENGINE = (\w*MergeTree)\b/, "ENGINE = Replicated$1")
    .replaceAll("system.parts", `clusterAllReplicas('${database}', system.parts)`)
    .replace(/^KILL QUERY/, `KILL QUERY ON CLUSTER '${database}'`);
}

/** Returns the table that `sql` inserts into, if it is an INSERT. */
export function getInsertTable(sql: string): string | undefined {
  return /^INSERT INTO (\S+)/.exec(sql)?.[1];
}
