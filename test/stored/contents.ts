/** The contents that a stored fixture must yield in every later release. */
import { join } from "node:path";
import { getSource } from "#lib/sources/registry.ts";
import { decryptSecrets } from "#lib/sources/secrets.ts";
import { listCommandRows } from "../command.ts";
import { listReviewLines } from "../reviews.ts";

export const FIXTURES = join(import.meta.dirname, "../fixtures/stored");
export const ADMIN = { email: "admin@example.com", password: "a fixture's password" };

export async function readContents(app) {
  const listRows = (...args) => listCommandRows(app, ...args);
  return {
    sources: await listRows("source", "list"),
    users: await listRows("user", "list"),
    runs: await listRows("runs"),
    audit: (await listRows("audit")).filter(
      ({ action, detail }) => action !== "read" && !/backup/i.test(detail),
    ),
    fields: await listRows("field", "list", "staff"),
    history: await listRows("history", "staff"),
    movements: await listRows("movements", "staff"),
    roster: await listRows("roster", "staff"),
    review: await listReviewLines(app, "staff"),
    stated: await listRows("history", "bamboo"),
    secrets: await decryptSecrets(app, getSource(app, "bamboo").secrets),
  };
}
