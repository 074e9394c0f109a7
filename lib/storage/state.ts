/** The state of a collection, folded from its commits. */
import { z } from "zod";
import { type Catalog, emptyCatalog, trackingSchema } from "#lib/catalog/catalog.ts";
import { roleIdsSchema } from "#lib/catalog/field-roles.ts";

/** The values of the source options that an import changed, before and after it. */
const optionChangesSchema = z.object({
  previous: z.record(z.string(), z.unknown()),
  next: z.record(z.string(), z.unknown()),
});
export type OptionChanges = z.infer<typeof optionChangesSchema>;

const batchShape = {
  at: z.int(),
  label: z.string(),
  layout: z.int(),
  records: z.int(),
  optionChanges: optionChangesSchema.optional(),
};

const snapshotShape = {
  ...batchShape,
  takenLive: z.boolean(),
  /** The date that it was imported with, if `at` is the start of that local day. See `ingest/move-snapshots.ts`. */
  date: z.int().optional(),
};

/** The previous and the new time of each snapshot that the commit moved. */
const movedSnapshotsSchema = z.array(z.tuple([z.int(), z.int()])).optional();

export const eventSchema = z.discriminatedUnion("type", [
  z.object({
    type: z.literal("snapshot"),
    ...snapshotShape,
    /** The snapshot that the current one replaced returns. */
    isRestored: z.boolean().optional(),
  }),
  z.object({
    type: z.literal("dated"),
    ...batchShape,
    until: z.int(),
    /** The time zone that the rows were read in (default: UTC). */
    timeZone: z.string().optional(),
    /** Every row had a UTC offset, so none is a calendar date. */
    hasOnlyOffsets: z.boolean().optional(),
    isSequenced: z.boolean().optional(),
    /** It was imported with `--replace`. Unknown for older imports. */
    replace: z.boolean().optional(),
    /** Its rows have end dates, which replace those of earlier imports. */
    replacesEnds: z.boolean().optional(),
    /** For a source's latest export: the rows of its earlier exports that it withdraws. See `ingest/missing-rows.ts`. */
    withdraws: z.enum(["none", "moved", "missing"]).optional(),
    /** The rows stored with this import as their origin (default: `records`). */
    storedRowCount: z.int().optional(),
    /** The commit ids of the earlier imports whose stored rows this one repeats in full. */
    repeatedImports: z.array(z.int()).optional(),
    movedSnapshots: movedSnapshotsSchema,
  }),
  z.object({ type: z.literal("undo-dated"), import: z.int(), movedSnapshots: movedSnapshotsSchema }),
  z.object({
    type: z.literal("held"),
    ...snapshotShape,
    reason: z.string(),
    isInvalid: z.boolean().optional(),
    /**
     * The held rows carry the uncommitted id `write`, and are differences from the state at commit `basis`.
     */
    write: z.int(),
    basis: z.int(),
    /** The import's field lists, if they differ from the collection's. */
    tracking: trackingSchema.optional(),
  }),
  /** A snapshot was undone, or a held snapshot was discarded. */
  z.object({ type: z.enum(["undo", "discard"]), at: z.int() }),
]);
export type CommitEvent = z.infer<typeof eventSchema>;

type Committed<Type> = Extract<CommitEvent, { type: Type }> & { commit: number; run: number };
export interface Snapshot extends Committed<"snapshot"> {
  /** The commit that first imported it. It differs from `commit` once the snapshot has been restored. */
  importId: number;
  /** Its time as of `commit`, if a later commit has moved it. */
  committedAt?: number;
  replaced?: Snapshot;
}
export type DatedFile = Committed<"dated">;
export type HeldSnapshot = Committed<"held">;

/** Returns the time that a snapshot was imported with, which identifies it even if it has been moved. */
export function getGivenTime({ at, date = at }: { at: number; date?: number }): number {
  return date;
}

/** Returns the current time of the snapshot that was imported with `givenTime`, or else `givenTime`. */
export function getSnapshotTime(
  { snapshots }: Pick<CollectionState, "snapshots">,
  givenTime: number,
): number {
  return snapshots.find(({ date }) => date === givenTime)?.at ?? givenTime;
}

/** A live snapshot without records or values is a fault of the source, so it can only be discarded. */
export function isAcceptable({ isInvalid, takenLive, records }: HeldSnapshot): boolean {
  return !isInvalid && !(takenLive && records === 0);
}

/** The part of the catalog that affects derived history. A change requires a rebuild, except to `mergedEntities`. */
export const planSchema = z.object({
  excluded: z.array(z.int()),
  mergeFrom: z.array(z.int()),
  mergeInto: z.array(z.int()),
  /** The fields that are not compared as text, and their codes in `sql/model/plainly-different.sql`. */
  typedFields: z.array(z.int()).default([]),
  typeCodes: z.array(z.int()).default([]),
  /** The entities that an admin merged into others. They have no history of their own. */
  mergedEntities: z.array(z.int()).default([]),
  /** The rows of each of `undoneOrigins` count as recorded by the import at the same index of `inheritingOrigins`. */
  undoneOrigins: z.array(z.int()).default([]),
  inheritingOrigins: z.array(z.int()).default([]),
});
export type ModelPlan = z.infer<typeof planSchema>;

/**
 * Increment it when the derived tables or their derivation change. A stored model of another format is ignored, and
 * start-up rebuilds it.
 */
export const MODEL_FORMAT = 13;

export const modelSchema = z.object({
  format: z.literal(MODEL_FORMAT),
  generation: z.int(),
  /** Set for a past state whose `generation` holds only a step that is applied to the rows of this one. */
  baseGeneration: z.int().optional(),
  /** The commit that made this model live. It includes every earlier ingestion. */
  commit: z.int(),
  /** The latest ingestion commit that this model includes. */
  modelled: z.int(),
  plan: planSchema,
  /** The field roles and the time zone that the derived rows use. A change requires a rebuild. */
  roles: roleIdsSchema,
  timeZone: z.string(),
  /** The number of fields at build time. Later fields have no derived rows, whatever their policy. */
  fieldCount: z.int(),
  /** The number of cells that the rebuild read. */
  cells: z.int(),
  /** False if the table `respellings` has no row, so that the diff need not read it. */
  hasRespellings: z.boolean(),
  /** The fields with a value that can have another spelling. See sql/model/irregular-fields.sql. */
  irregularFields: z.array(z.int()),
  /** No assignment starts after this local time. */
  lastAssignmentAt: z.int(),
  /** The entity rewrites in each table since the rebuild, and the cells that they read. */
  supersededChanges: z.int(),
  supersededAssignments: z.int(),
  supersededCells: z.int(),
});
export type Model = z.infer<typeof modelSchema>;

/** Lists the generations that hold the rows of `model`. */
export function listGenerations({ generation, baseGeneration }: Model): number[] {
  return baseGeneration === undefined ? [generation] : [generation, baseGeneration];
}

export interface CollectionState {
  /** The latest commit; 0 before the first. */
  head: number;
  /** The latest commit that stored versions or statements. */
  captured: number;
  /** The latest commit that changed more than a cursor or the model. */
  edited: number;
  catalog: Catalog;
  cursors: Readonly<Record<string, unknown>>;
  model?: Model;
  /** The commits of the model since its generation was created. */
  modelCommits: readonly number[];
  /** The imports as they were at the model's commit. Reads use these, so that they agree with the derived rows. */
  modelledImports: Pick<CollectionState, "snapshots" | "datedFiles">;
  /** Ordered by time. */
  snapshots: readonly Snapshot[];
  datedFiles: readonly DatedFile[];
  /** Their rows remain while a file in `datedFiles` repeats them. */
  undoneDatedFiles: readonly DatedFile[];
  held: readonly HeldSnapshot[];
  /** The times of snapshots that were undone or discarded and not imported again. */
  undone: readonly number[];
  /** The option changes of every import, including undone ones, in commit order. */
  optionLog: readonly (OptionChanges & { commit: number })[];
}

export const emptyState: CollectionState = {
  head: 0,
  captured: 0,
  edited: 0,
  catalog: emptyCatalog,
  cursors: {},
  modelCommits: [],
  modelledImports: { snapshots: [], datedFiles: [] },
  snapshots: [],
  datedFiles: [],
  undoneDatedFiles: [],
  held: [],
  undone: [],
  optionLog: [],
};

/** The parts of the state that one commit changes. Omitted parts are unchanged. */
export interface CommitParts {
  captures?: boolean;
  catalog?: Catalog;
  cursors?: Readonly<Record<string, unknown>>;
  model?: Model;
  event?: CommitEvent;
}

export interface Commit extends CommitParts {
  id: number;
  run: number;
}

export function applyCommit(state: CollectionState, commit: Commit): CollectionState {
  const { id, run, captures, catalog, cursors, model, event } = commit;
  const next = {
    ...state,
    head: id,
    captured: captures ? id : state.captured,
    edited: captures || catalog || event ? id : state.edited,
    catalog: catalog ?? state.catalog,
    cursors: cursors ?? state.cursors,
    ...(model && {
      model,
      modelCommits: [...state.modelCommits.filter((other) => other > model.generation), id],
      modelledImports: { snapshots: state.snapshots, datedFiles: state.datedFiles },
    }),
  };
  return event ? applyEvents(next, [{ ...event, commit: id, run }]) : next;
}

/** Returns pairs of commit ids: an undone import whose rows remain, and the earliest loaded import that repeats them all. */
export function listInheritedImports({ datedFiles, undoneDatedFiles }: CollectionState): [number, number][] {
  return undoneDatedFiles.flatMap(({ commit }): [number, number][] => {
    const repeatingFile = datedFiles.find(({ repeatedImports }) => repeatedImports?.includes(commit));
    return repeatingFile ? [[commit, repeatingFile.commit]] : [];
  });
}

function toSnapshot(event: Committed<"snapshot">, existing: Snapshot | undefined): Snapshot {
  const original = event.isRestored ? existing?.replaced : undefined;
  const { commit, layout, at, date } = event;
  if (original) return { ...original, commit, layout, at, date, committedAt: undefined };
  return { ...event, importId: commit, ...(existing && { replaced: existing }) };
}

export function applyEvents(
  state: CollectionState,
  events: readonly (CommitEvent & { commit: number; run: number })[],
): CollectionState {
  const snapshots = new Map(state.snapshots.map((snapshot) => [snapshot.at, snapshot]));
  const undone = new Set(state.undone);
  const optionLog = [...state.optionLog];
  let datedFiles = [...state.datedFiles];
  const undoneDatedFiles = [...state.undoneDatedFiles];
  let held = [...state.held];
  for (const event of events) {
    if ((event.type === "dated" || (event.type === "snapshot" && !event.isRestored)) && event.optionChanges)
      optionLog.push({ ...event.optionChanges, commit: event.commit });
    for (const [from, at] of ("movedSnapshots" in event && event.movedSnapshots) || []) {
      const snapshot = snapshots.get(from) as Snapshot;
      const date = getGivenTime(snapshot);
      snapshots.delete(from);
      snapshots.set(at, {
        ...snapshot,
        at,
        date: date === at ? undefined : date,
        committedAt: snapshot.committedAt ?? from,
      });
    }
    if (event.type === "dated") {
      datedFiles.push(event);
    } else if (event.type === "undo-dated") {
      undoneDatedFiles.push(...datedFiles.filter(({ commit }) => commit === event.import));
      datedFiles = datedFiles.filter(({ commit }) => commit !== event.import);
    } else if (event.type === "snapshot" || event.type === "held") {
      // A newer live snapshot replaces a held live snapshot.
      held = held.filter(
        (other) => getGivenTime(other) !== getGivenTime(event) && !(other.takenLive && event.takenLive),
      );
      undone.delete(getGivenTime(event));
      if (event.type === "held") held.push(event);
      else snapshots.set(event.at, toSnapshot(event, snapshots.get(event.at)));
    } else {
      const removed =
        event.type === "undo" ? snapshots.get(event.at) : held.find(({ at }) => at === event.at);
      undone.add(getGivenTime(removed ?? event));
      if (event.type === "undo") snapshots.delete(event.at);
      else held = held.filter((other) => other.at !== event.at);
    }
  }
  const sorted = [...snapshots.values()].sort((a, b) => a.at - b.at);
  return { ...state, snapshots: sorted, datedFiles, undoneDatedFiles, held, undone: [...undone], optionLog };
}
