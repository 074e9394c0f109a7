import { toDatabaseError } from "#lib/clickhouse/errors.ts";

/**
 * Runs `work` while one statement fails: the one at index `at`, or the first that the predicate `at` matches.
 * It fails before it runs or, with `applied`, after it succeeds. With `persistent`, all later statements fail
 * too. Returns the result of `work` and the statements that it sent.
 */
export async function runWithFault(db, { at = -1, applied = false, persistent = false }, work) {
  const statements = [];
  let failed;
  const clients = [db.interactive, db.background];
  const originals = clients.map((client) => ({ ...client }));
  for (const client of clients) {
    for (const method of ["select", "selectBinary", "execute", "insert", "insertLines", "insertBinary"]) {
      const send = client[method];
      client[method] = async (target, params) => {
        if (params?.length === 0) return send(target, params);
        const statement = {
          name: target.file ?? `insert into ${target.name}`,
          writes: !method.startsWith("select"),
        };
        const index = statements.push(statement) - 1;
        const isFirst = !failed && (typeof at === "function" ? at(statement) : at === index);
        if (!isFirst && !(failed && persistent)) return send(target, params);
        failed ??= statement.name;
        if (applied && isFirst) await send(target, params);
        throw toDatabaseError(statement.name, { code: "ECONNRESET" });
      };
    }
  }
  try {
    return { result: await work(), statements, failed };
  } finally {
    for (const [i, client] of clients.entries()) Object.assign(client, originals[i]);
  }
}
