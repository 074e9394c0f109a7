/** Assigns sequence numbers to a feed's rows among an entity's versions. Rows with equal times keep the source's order. */

import {
  applyVersion,
  comparePositions,
  type EntityHistory,
  type EntityState,
  SNAPSHOT_SEQ,
} from "#lib/storage/version.ts";
import type { ReportedVersion } from "./revise-history.ts";

/** Returns the rows to apply, sorted by position, without those that an earlier batch stored for their time. */
export function sequenceRows(history: EntityHistory, rows: readonly ReportedVersion[]): ReportedVersion[] {
  const slots = new Map(rows.map(({ at }) => [at, { earlierRows: [] as EntityState[], nextSeq: 0 }]));
  for (const version of history.versions) {
    const slot = slots.get(version.at);
    if (!slot || version.seq === SNAPSHOT_SEQ) continue;
    slot.nextSeq = version.seq + 1;
    if (version.origin === 0 || version.origin === rows[0]?.origin) continue;
    const reportedCells: EntityState = [];
    applyVersion(reportedCells, version);
    slot.earlierRows.push(reportedCells);
  }
  return rows
    .flatMap((row) => {
      const slot = slots.getOrInsert(row.at, { earlierRows: [], nextSeq: 0 });
      const isRepeat = slot.earlierRows.some((earlier) =>
        row.fields.every((field, i) => row.cells[i] === earlier[field]),
      );
      return isRepeat ? [] : { ...row, seq: slot.nextSeq++ };
    })
    .sort(comparePositions);
}
