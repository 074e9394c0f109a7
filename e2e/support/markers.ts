import { writeFileSync } from "node:fs";
import { join } from "node:path";

/** Strings that occur only in the files that `importMarkerSource` imports. */
export const MARKERS = {
  tracked: "Markedtracked",
  restricted: "Markedrestricted",
  restrictedField: "Markedcolumn",
  blocked: "Markedblocked",
  erased: "Markederased",
  erasedId: "markedid",
};

/**
 * Writes the export of `month`. With `plain`, it omits the restricted column, the blocked column and the last
 * person.
 */
export function writeMonthFile({ directory }, month, { plain = false, lastPromotionMonth = 3 } = {}) {
  const buildRow = (id, name, department, n) => [
    id,
    name,
    department,
    `${MARKERS.tracked} ${Math.min(month, n === 3 ? lastPromotionMonth : n)}`,
    ...(plain ? [] : [`${MARKERS.restricted} ${month * n}`, `${MARKERS.blocked} ${month}`]),
  ];
  const rows = [
    ["id", "Name", "Department", "Job title", ...(plain ? [] : [MARKERS.restrictedField, "Locker"])],
    buildRow("e1", "Kim Abel", month > 1 ? "Sales" : "Support", 3),
    buildRow("e2", "Lee Bright", "Sales", 2),
    // Only this person's restricted and blocked fields change.
    buildRow("e3", "Max Clay", "Support", 1),
    ...(plain
      ? []
      : [buildRow(MARKERS.erasedId, `${MARKERS.erased} ${month}`, `${MARKERS.erased} office`, 3)]),
  ];
  const file = join(directory, `2024-0${month}-01.csv`);
  writeFileSync(file, rows.map((row) => `${row.join(",")}\n`).join(""));
  return file;
}

/** Imports three months, then restricts one column and blocks another. */
export async function importMarkerSource(dashboard, source, options = {}) {
  const files = [1, 2, 3].map((month) => writeMonthFile(dashboard, month, options));
  await dashboard.runCli(["import", ...files, "--source", source, "--id", "id"]);
  if (options.plain) return;
  await dashboard.runCli(["field", "set", source, MARKERS.restrictedField, "--policy", "restricted"]);
  await dashboard.runCli(["field", "set", source, "Locker", "--policy", "blocked"]);
}

export function getRouteSamples(source) {
  return {
    name: source,
    source,
    id: "e1",
    field: "Department",
    view: "changes",
    token: "none",
    kind: "bamboohr",
  };
}
