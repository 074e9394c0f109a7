import { crc32 } from "node:zlib";
import { z } from "zod";
import { defineQuery, withIncludes } from "#lib/clickhouse/query.ts";
import type { Collection, Job } from "#lib/storage/collection.ts";
import { ALL_ENTITIES, type EntityRange } from "#lib/storage/scope.ts";
import { foldChanges } from "./fold-changes.ts";
import { buildModelParams, modelParams, withModelIncludes } from "./params.ts";
import { forEachRange, listEntityRanges, retryWithSmallerRanges } from "./ranges.ts";
import { buildModelInputs, isModelStale } from "./staleness.ts";

const changesChecksum = defineQuery("model/checksum-changes", {
  params: modelParams,
  row: z.object({ row_count: z.int(), hash_sum: z.string().transform(BigInt) }),
});
const storedFoldedRows = ["model/stored-assignments", "model/stored-respellings"].map((file) =>
  defineQuery(file, { params: modelParams, row: z.custom<object>() }),
);
const miscountedGroups = defineQuery("model/verify-change-counts", {
  params: modelParams,
  row: z.object({ field: z.int() }),
});

export interface VerificationResult {
  equal: boolean;
  isStale: boolean;
  /** The number of changes and movements that are stored, and that were derived again. */
  storedCount: number;
  derivedCount: number;
}

/** Derives all rows again without storing them, and compares them with every derived table in every column. */
export async function verifyModel(collection: Collection, job: Job): Promise<VerificationResult> {
  const { db } = collection;
  const state = await collection.getState();
  const isStale = isModelStale(collection, state);
  if (!state.model) return { equal: !isStale, isStale, storedCount: 0, derivedCount: 0 };

  // Searching every field for respellings also verifies the model's list of irregular fields.
  const irregularFields = state.catalog.fields.map(({ id }) => id);
  const model = { ...state.model, irregularFields, plan: buildModelInputs(collection, state).plan };
  const getParams = (range: EntityRange) => {
    collection.generations.recordRead(model);
    return { ...buildModelParams(collection.id, state, model), watermark: state.head, ...range };
  };
  const getChecksum = async (rows: string, range: EntityRange) => {
    const query = withIncludes(withModelIncludes(changesChecksum, state.catalog, model.plan), { rows });
    return (await db.select(query, getParams(range)))[0] ?? { row_count: 0, hash_sum: 0n };
  };

  const stored = await getChecksum("model/stored-changes", ALL_ENTITIES);
  const hasCorrectCounts = (await db.select(miscountedGroups, getParams(ALL_ENTITIES))).length === 0;
  return retryWithSmallerRanges(async (cellBudget) => {
    let [derivedCount, hashSum, hasCorrectFoldedRows] = [0, 0n, true];
    await forEachRange(
      job,
      "Verifying history",
      closeGaps(await listEntityRanges(db, collection.id, cellBudget)),
      async (range) => {
        const derived = await getChecksum("model/located-changes", range);
        derivedCount += derived.row_count;
        hashSum += derived.hash_sum;
        let difference = 0;
        for await (const { assignments, respellings } of foldChanges(db, collection.id, state, model, [
          range,
        ]))
          difference += sumRowHashes(assignments) + sumRowHashes(respellings);
        for (const query of storedFoldedRows)
          difference -= sumRowHashes(await db.select(query, getParams(range)));
        if (difference !== 0) hasCorrectFoldedRows = false;
      },
    );
    const hasCorrectChanges =
      derivedCount === stored.row_count && BigInt.asUintN(64, hashSum) === stored.hash_sum;
    const equal = !isStale && hasCorrectChanges && hasCorrectFoldedRows && hasCorrectCounts;
    return { equal, isStale, storedCount: stored.row_count, derivedCount };
  });
}

/** Extends `ranges` to cover every key, so that stored rows of an entity without versions are found too. */
function closeGaps<Range extends EntityRange>(ranges: readonly Range[]): Range[] {
  return ranges.map((range, index) => ({
    ...range,
    first: index === 0 ? ALL_ENTITIES.first : range.first,
    last: (ranges[index + 1]?.first ?? ALL_ENTITIES.last + 1) - 1,
  }));
}

function sumRowHashes(rows: readonly object[]): number {
  return rows.reduce((sum: number, row) => sum + crc32(JSON.stringify(row)), 0);
}
