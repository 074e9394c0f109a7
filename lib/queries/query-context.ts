import { z } from "zod";
import { ReadAudit } from "#lib/audit/read-audit.ts";
import { findManagerId } from "#lib/auth/scopes.ts";
import {
  canReadCollection,
  canReadField,
  listRowScopes,
  requireAdmin,
  scheduler,
  type Viewer,
} from "#lib/auth/viewer.ts";
import { type Field, findSourceIdField } from "#lib/catalog/catalog.ts";
import {
  type FieldRoles,
  ROLE_COLUMNS,
  type RoleColumn,
  SINGLE_ROLES,
  selectFieldRoles,
} from "#lib/catalog/field-roles.ts";
import { listImportGroups } from "#lib/catalog/fields.ts";
import {
  type ColumnGap,
  canReadRole,
  getSuccessorId,
  listColumnGaps,
  listRoleColumns,
} from "#lib/catalog/role-successions.ts";
import type { Query, Statement } from "#lib/clickhouse/query.ts";
import { readBinaryRows } from "#lib/clickhouse/row-binary.ts";
import { waitForErasure } from "#lib/erasure/jobs.ts";
import { findIdGroups, listCandidateKeys } from "#lib/ingest/id-groups.ts";
import { readJsonLines } from "#lib/json-lines.ts";
import { createEmptyModel } from "#lib/model/model.ts";
import { buildModelParams, withModelIncludes } from "#lib/model/params.ts";
import { getPastState } from "#lib/model/past-state.ts";
import { isModelStale, resolveCollectionRoles } from "#lib/model/staleness.ts";
import { type CollectionRecord, findCollection, listCollections } from "#lib/sources/registry.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import type { CollectionState } from "#lib/storage/state.ts";
import { DAY_MS, toLocalTime, toUtcTime } from "#lib/time.ts";
import { limitOwnerLabels, listOwnerKeys } from "./owner-labels.ts";
import { buildScopeMask } from "./row-scope.ts";
import type { QueryServices } from "./services.ts";
import {
  buildAccessParams,
  EMPLOYMENT_ROLES,
  listVisibleFields,
  listVisibleSnapshots,
  type VisibleSnapshot,
} from "./visibility.ts";

/**
 * One collection at one commit, as one viewer may read it. Pages, exports and commands read history only through
 * `select` and `stream`, which bind the parameters of the fragments in `sql/context`. Those fragments apply the
 * viewer's restrictions, so a statement cannot omit them.
 *
 * Times are local (see `toLocalTime`) unless their name says otherwise, so that day arithmetic needs no time zone.
 */
export interface QueryContext {
  readonly collection: CollectionRecord;
  readonly viewer: Viewer;
  /** Set if the viewer has a row scope. It ignores the scope, so use it only to name the managers of visible entities. */
  readonly unscoped?: QueryContext;
  /** Each interface records its request here. */
  readonly audit: ReadAudit;
  /** The fields that the viewer may read. */
  readonly fields: readonly Field[];
  /** The roles whose fields the viewer may read. */
  readonly roles: FieldRoles;
  /** The roles that have a field which the viewer may not read. */
  readonly hiddenRoles: readonly (typeof SINGLE_ROLES)[number][];
  /** The snapshots that the derived tables include, in time order. */
  readonly snapshots: readonly VisibleSnapshot[];
  /** The latest model commit. Contexts with the same `basis` read the same rows, as of their commits. */
  readonly version: { basis: string; commit: number };
  readonly timeZone: string;
  /** Set if the context reads history as it was known at the end of this earlier day, which is then its `now`. */
  readonly knownOn?: string;
  readonly now: number;
  /** Later changes are scheduled. It is `now`, unless something was observed later, such as a snapshot dated ahead. */
  readonly effectiveUntil: number;
  /** No movement is later than this. It includes scheduled ones, and those outside the row scope. */
  readonly lastAssignmentAt: number;
  readonly isEmpty: boolean;
  /** Whether commits exist that the derived tables do not include yet. */
  readonly isBehind: boolean;
  /** Whether the employed population can differ from the listed one. */
  readonly tracksEmployment: boolean;
  /** Whether any change can have a stated time. */
  readonly hasStatedTimes: boolean;
  /** Returns a field by an id that a statement returned. */
  getField(id: number): Field;
  findRoleColumn(field: Field): RoleColumn | undefined;
  listColumnGaps(columns: number[]): ColumnGap[];
  /** Returns false if no two stored values of `field`, or of the other columns of its role, can differ only in formatting. */
  mayHaveSpellings(field: Field): boolean;
  /** Defined if some ids are merged or are variants of others. It ignores the row scope, so use it through `findEntity`. */
  listCandidateKeys?(id: string): Promise<number[]>;
  /** Defined with `listCandidateKeys`. Returns the keys of all merged entities, and of those of `ids` that have a variant. */
  listGroupedKeys?(ids: string[]): Promise<number[]>;
  select<Params, Row>(query: Query<Params, Row>, params: Params): Promise<Row[]>;
  /** Yields a result of any size in batches. Only the first row of each batch is validated. */
  stream<Params, Row>(query: Query<Params, Row>, params: Params): AsyncGenerator<Row[]>;
  /** Runs an INSERT … SELECT. The caller must exclude erasures while it runs: see `withErasureLock`. */
  execute<Params>(statement: Statement<Params>, params: Params): Promise<void>;
}

export interface QueryOptions {
  /** Longer values are truncated. Pages set it; exports and commands do not. */
  maxValueLength?: number;
  /** A date. If it is before today, commits after its end are not read. Access is always the viewer's current one. */
  knownOn?: string | null;
}

/** The commits that a context reads. */
interface ContextSource {
  record: CollectionRecord;
  latestState: CollectionState;
  past?: { knownOn: string; now: number; state: CollectionState };
  assertNoErasure(): void;
}

export function listReadableCollections(
  services: Pick<StorageServices, "metadata">,
  viewer: Viewer,
): CollectionRecord[] {
  return listCollections(services).filter((collection) => canReadCollection(viewer, collection));
}

/** Returns a collection for an admin to manage. Throws for other viewers, whether or not it exists. */
export function getManagedCollection(
  services: Pick<StorageServices, "metadata">,
  viewer: Viewer,
  name: string,
): CollectionRecord {
  requireAdmin(viewer);
  return findCollection(listCollections(services), name);
}

/** Throws "not-found" for a collection that the viewer may not read, as for one that does not exist. */
export async function openQueryContext(
  services: QueryServices,
  viewer: Viewer,
  name: string,
  options: QueryOptions = {},
): Promise<QueryContext> {
  const record = findCollection(listReadableCollections(services, viewer), name);
  const collection = services.getCollection(record.id);
  const assertNoErasure = await waitForErasure(services, record.id);
  const latest: ContextSource = { record, latestState: await collection.getState(), assertNoErasure };
  const source = options.knownOn ? await resolvePastSource(services, latest, options.knownOn) : latest;
  const audit = new ReadAudit(
    services,
    viewer,
    record.name,
    (source.past?.state ?? source.latestState).catalog.fields.filter((field) => canReadField(viewer, field)),
  );
  const unscoped = createQueryContext(services, source, viewer, audit, options);
  const scopes = listRowScopes(viewer, record.name);
  if (scopes.length === 0) return unscoped;

  // A scope may use a field that the viewer cannot read. Resolving it returns no values, so it is not audited.
  const systemAudit = new ReadAudit(services, scheduler, record.name, []);
  const system = createQueryContext(services, latest, scheduler, systemAudit, {});
  const listManagerKeys = async (scope: Parameters<typeof findManagerId>[1]): Promise<number[]> => {
    const id = await findManagerId(services, scope);
    return id === undefined ? [] : ((await system.listCandidateKeys?.(id)) ?? [scope.manager.key]);
  };
  // Scheduled changes take effect without a commit, so the key includes the hour.
  const key = JSON.stringify([record.id, system.version, Math.floor(system.now / 3_600_000), scopes]);
  const mask = await services.scopeMasks.forceFetch(key, {
    context: () => buildScopeMask(system, latest.latestState.catalog, scopes, listManagerKeys),
  });
  const ownerLines = await services.scopeMasks.forceFetch(`owners ${key}`, {
    context: () =>
      listOwnerKeys(createQueryContext(services, latest, scheduler, systemAudit, {}, { mask, unscoped })),
  });
  const ownerKeys = new Set(ownerLines.split("\n"));
  return createQueryContext(services, source, viewer, audit, options, { mask, unscoped, ownerKeys });
}

async function resolvePastSource(
  services: QueryServices,
  latest: ContextSource,
  knownOn: string,
): Promise<ContextSource> {
  const { record, latestState } = latest;
  const nextDay = Date.parse(knownOn) + DAY_MS;
  const until = toUtcTime(nextDay, latestState.model?.timeZone ?? "UTC") - 1;
  if (until >= services.now()) return latest;
  const state = await getPastState(services.getCollection(record.id), latestState, until);
  return { ...latest, past: { knownOn, now: nextDay - 1, state } };
}

function createQueryContext(
  services: QueryServices,
  { record, latestState, past, assertNoErasure }: ContextSource,
  viewer: Viewer,
  audit: ReadAudit,
  { maxValueLength = 0 }: QueryOptions,
  scope?: { mask: string; unscoped: QueryContext; ownerKeys?: ReadonlySet<string> },
): QueryContext {
  const collection = services.getCollection(record.id);
  const storedState = past?.state ?? latestState;
  const state = { ...storedState, ...storedState.modelledImports };
  const { catalog, model = createEmptyModel(collection, state) } = state;
  const { plan, timeZone } = model;

  const fields = listVisibleFields(viewer, state, model).map((field) =>
    limitOwnerLabels(field, scope?.ownerKeys),
  );
  const fieldsById = new Map(fields.map((field) => [field.id, field]));
  const snapshots = listVisibleSnapshots(state, model, fieldsById);
  const now = past?.now ?? toLocalTime(services.now(), timeZone);
  const effectiveUntil = Math.max(now, toLocalTime(model.commit, timeZone), snapshots.at(-1)?.at ?? now);
  const access = buildAccessParams(model, fieldsById);
  const contextParams = {
    ...buildModelParams(record.id, state, model),
    ...access,
    isScoped: scope !== undefined,
    scopeMask: scope?.mask ?? "",
    hireSnapshotTimes: "hireDate" in model.roles.single ? snapshots.map(({ at }) => at) : [],
    now: effectiveUntil,
    maxValueLength,
  };

  const bind = <Params>(statement: Statement<Params>, params: Params): [Statement<object>, object] => {
    // This keeps the generation from being dropped while a request reads it.
    collection.generations.recordRead(model);
    return [
      { ...withModelIncludes(statement, catalog, plan), params: z.custom<object>() },
      { ...statement.params.parse(params), ...contextParams },
    ];
  };
  const { single } = model.roles;
  const isBehind = isModelStale(collection, latestState);
  // Any statement can return the role columns of `assignments`.
  const roleFieldIds = [...model.roles.name, ...ROLE_COLUMNS.flatMap((role) => single[role] ?? [])];
  const getReader = () => ({ db: services.db.interactive, scope: collection.getScope(latestState) });
  const isReadable = (id: number): boolean => canReadRole(model.roles, id, fieldsById);
  return {
    collection: record,
    viewer,
    audit,
    unscoped: scope?.unscoped,
    fields,
    roles: selectFieldRoles(
      isBehind || past ? resolveCollectionRoles(collection, state) : model.roles,
      fields,
    ),
    hiddenRoles: SINGLE_ROLES.filter((role) => role in single && !isReadable(single[role] as number)),
    snapshots,
    version: { basis: `${model.generation} ${scope?.mask ?? ""}`, commit: state.modelCommits.at(-1) ?? 0 },
    timeZone,
    knownOn: past?.knownOn,
    now,
    effectiveUntil,
    lastAssignmentAt: model.lastAssignmentAt,
    isEmpty: !state.model,
    isBehind,
    tracksEmployment: access.canReadEmployment && EMPLOYMENT_ROLES.some((role) => role in single),
    hasStatedTimes: catalog.hasStatements || catalog.hasFeed || state.datedFiles.length > 0,
    getField: (id) => fieldsById.get(id) as Field,
    findRoleColumn: ({ id }) => ROLE_COLUMNS.find((role) => single[role] === id && isReadable(id)),
    listColumnGaps: (columns) => listColumnGaps(listImportGroups(state), columns),
    mayHaveSpellings: ({ id }) =>
      listRoleColumns(model.roles, getSuccessorId(model.roles, id)).some((column) =>
        model.irregularFields.includes(column),
      ),
    ...(findSourceIdField(catalog) !== undefined && {
      listCandidateKeys: (id) => listCandidateKeys(getReader(), id, catalog.entityMerges ?? []),
      listGroupedKeys: async (ids) => [
        ...(await findIdGroups(getReader(), ids, catalog.entityMerges ?? [])).keys(),
      ],
    }),
    async select(query, params) {
      const [statement, boundParams] = bind(query, params);
      const rows = await services.db.interactive
        .select({ ...query, ...statement }, boundParams)
        .finally(assertNoErasure);
      await audit.trackRead(boundParams, rows, roleFieldIds, model.roles);
      return rows;
    },
    async *stream<Params, Row>(query: Query<Params, Row>, params: Params) {
      const batches = query.readRow
        ? readBinaryRows(services.db.stream(...bind(query, params), "RowBinary"), query.readRow)
        : readJsonLines<Row>(services.db.stream(...bind(query, params), "JSONEachRow"));
      for await (const rows of batches) {
        assertNoErasure();
        collection.generations.recordRead(model);
        query.row.parse(rows[0]);
        await audit.trackRead(params as object, rows, roleFieldIds, model.roles);
        yield rows;
      }
    },
    async execute(statement, params) {
      assertNoErasure();
      await services.db.interactive.execute(...bind(statement, params));
    },
  };
}
