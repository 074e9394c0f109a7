/** Reads one side of a link. The sides have different restrictions, so no statement reads both. */
import { z } from "zod";
import { type Field, getFieldLabel } from "#lib/catalog/catalog.ts";
import { detectStatusCodes, isEmployedStatus, resolveStatusRules } from "#lib/catalog/employment-status.ts";
import { defineQuery, uncheckedArray } from "#lib/clickhouse/query.ts";
import { parseIsoTime } from "#lib/time.ts";
import { type Step, zipHistories } from "./disagreement-time.ts";
import { getLinkKeys } from "./link-keys.ts";
import type { LinkRecord, SideRecords } from "./match-records.ts";
import type { OpenSide } from "./open-links.ts";

type Period = [at: number, isEmployed: boolean, hireDate: string, terminationDate: string];

const ids = uncheckedArray<number>();
const statesQuery = defineQuery("links/states", {
  params: z.object({ keyField: z.int() }),
  row: z.object({ entities: ids, states: ids, keys: uncheckedArray<string>() }),
});
const valuesQuery = defineQuery("links/values", {
  params: z.object({ fields: ids }),
  row: z.object({ field: z.int(), entities: ids, values: uncheckedArray<string>() }),
});
const employmentHistoryQuery = defineQuery("links/employment-history", {
  params: z.object({ entities: ids }),
  row: z.object({ entity: z.int(), periods: uncheckedArray<Period>() }),
});
const valueHistoryQuery = defineQuery("links/value-history", {
  params: z.object({ entities: ids, fields: ids }),
  row: z.object({
    entity: z.int(),
    field: z.int(),
    changes: uncheckedArray<[at: number, order: number, value: string]>(),
  }),
});

/** Indexed by the states of sql/links/states.sql. */
const STATES = ["inactive", "active", "upcoming"] as const;

const DISABLED_WORDS =
  "disabled|deactivated|deprovisioned|suspended|blocked|locked|archived|deleted|gesperrt|deaktiviert";
/** In such a field, true means disabled. Microsoft 365 exports "Block credential". */
const DISABLED_LABEL = new RegExp(`${DISABLED_WORDS}|block`, "i");
const DISABLED_VALUE = new RegExp(`^((account|user|sign-in) )?(${DISABLED_WORDS})$`, "i");

/** A value that is not understood counts as enabled, so that the account is reported. */
function createEnabledPredicate({ enabledField }: OpenSide): (value: string) => boolean {
  const label = enabledField ? getFieldLabel(enabledField) : "";
  // In Active Directory's flags, 2 is ACCOUNTDISABLE: 512 is an enabled account, and 514 a disabled one.
  if (/^user ?account ?control$/i.test(label)) return (value) => (Number(value) & 2) === 0;
  const codes = DISABLED_LABEL.test(label)
    ? "negated-flag"
    : detectStatusCodes(label, enabledField?.type ?? "text");
  const rules = resolveStatusRules(codes, {});
  const isEnabled = (value: string): boolean => !DISABLED_VALUE.test(value) && isEmployedStatus(rules, value);
  const results = new Map<string, boolean>();
  return (value) => results.getOrInsertComputed(value, isEnabled);
}

function listFieldIds({ enabledField }: OpenSide, fields: readonly Field[]): number[] {
  return [...fields, ...(enabledField ? [enabledField] : [])].map(({ id }) => id);
}

/** Returns `values`, which is parallel to `entities`, indexed by entity key. That is several times faster than a `Map`. */
function indexByEntity<Value>(entities: readonly number[], values: readonly Value[]): (Value | undefined)[] {
  const indexed = Array(entities.reduce((a, b) => Math.max(a, b), 0) + 1);
  for (let index = 0; index < values.length; index++) indexed[entities[index] as number] = values[index];
  return indexed;
}

/** Reads every record's key and state, and its current values in `fields`. */
export async function readRecords(side: OpenSide, fields: readonly Field[]): Promise<SideRecords> {
  const { context, keyField, enabledField } = side;
  const fieldIds = listFieldIds(side, fields);
  const [fieldKeys, [stateRow], valueRows] = await Promise.all([
    keyField && getLinkKeys(side),
    context.select(statesQuery, { keyField: keyField?.id ?? 0 }),
    fieldIds.length > 0 ? context.select(valuesQuery, { fields: fieldIds }) : [],
  ]);
  const valuesByField = new Map(valueRows.map((row) => [row.field, indexByEntity(row.entities, row.values)]));
  const getValue = (entity: number, fieldId: number): string => valuesByField.get(fieldId)?.[entity] ?? "";
  const isEnabled = createEnabledPredicate(side);
  const { entities = [], states = [], keys = [] } = stateRow ?? {};
  const linkKeys = fieldKeys
    ? indexByEntity(fieldKeys.entities, fieldKeys.keys)
    : indexByEntity(entities, keys);
  const recordsByEntity = indexByEntity<LinkRecord>(entities, []);
  const records: LinkRecord[] = [];
  for (let index = 0; index < entities.length; index++) {
    const entity = entities[index] as number;
    const isDisabled = enabledField && !isEnabled(getValue(entity, enabledField.id));
    const state = STATES[isDisabled ? 0 : (states[index] as number)] ?? "inactive";
    // An entity with scheduled assignments occurs several times.
    const earlier = recordsByEntity[entity];
    if (!earlier) {
      recordsByEntity[entity] = { entity, linkKey: linkKeys[entity] ?? "", state };
      records.push(recordsByEntity[entity]);
    } else if (state === "active" || earlier.state === "inactive") earlier.state = state;
  }
  return { records, getValue };
}

export interface SideHistories {
  /** A record that was listed by this UTC time may be older. Infinity for a source without snapshots. */
  firstSnapshotAt: number;
  /** Whether the record was both employed and enabled. */
  getActivity(entity: number): Step<boolean>[];
  getValues(entity: number, field: Field): Step<string>[];
}

/**
 * Ends a leaver's employment on their termination date, from which their access was unjustified. The model keeps each
 * snapshot's headcount as reported, so it dates a late entry at its snapshot, and has no period before the first one.
 */
function toEmploymentSteps(periods: readonly Period[]): Step<boolean>[] {
  const steps = periods.map(([at, value]) => ({ at, value }));
  const endIndex = steps.findLastIndex(({ value }) => value) + 1;
  const [, , hireDate = "", date = ""] = periods.slice(endIndex).findLast((period) => period[3]) ?? [];
  const terminatedAt = /^(?!1900)\d{4}/.test(date) ? parseIsoTime(date.slice(0, 10))?.at : undefined;
  const endedAt = steps[endIndex]?.at ?? -Infinity;
  if (terminatedAt === undefined || terminatedAt >= endedAt) return steps;
  const startIndex = steps.slice(0, endIndex).findLastIndex(({ value }) => !value) + 1;
  const [startedAt, wasEmployed, , dateAtStart] = periods[startIndex] as Period;
  // A rehire can keep the termination date of an earlier employment.
  if (date < hireDate || (wasEmployed && dateAtStart === date && terminatedAt < startedAt)) return steps;
  return [
    ...steps.filter(({ at }) => at < terminatedAt - 1),
    { at: terminatedAt - 1, value: true },
    { at: terminatedAt, value: false },
  ];
}

export async function readHistories(
  side: OpenSide,
  entityKeys: ReadonlySet<number>,
  fields: readonly Field[],
): Promise<SideHistories> {
  const { context, enabledField } = side;
  const entities = [...entityKeys];
  const fieldIds = listFieldIds(side, fields);
  const [employmentRows, valueRows] = await Promise.all([
    entities.length > 0 ? context.select(employmentHistoryQuery, { entities }) : [],
    entities.length > 0 && fieldIds.length > 0
      ? context.select(valueHistoryQuery, { entities, fields: fieldIds })
      : [],
  ]);
  const employment = new Map(
    employmentRows.map(({ entity, periods }) => [entity, toEmploymentSteps(periods)]),
  );
  const changesByKey = new Map(
    valueRows.map(({ entity, field, changes }) => [`${entity} ${field}`, changes]),
  );
  const getValues = (entity: number, field: Field): Step<string>[] => {
    const steps = changesByKey.get(`${entity} ${field.id}`)?.map(([at, , value]) => ({ at, value })) ?? [];
    const joinedAt = employment.get(entity)?.[0]?.at ?? Infinity;
    return joinedAt < (steps[0]?.at ?? Infinity) ? [{ at: joinedAt, value: "" }, ...steps] : steps;
  };
  const isEnabled = createEnabledPredicate(side);
  const getActivity = (entity: number): Step<boolean>[] => {
    const steps = employment.get(entity) ?? [];
    if (!enabledField) return steps;
    return zipHistories(steps, getValues(entity, enabledField)).map(({ at, value: [isEmployed, flag] }) => ({
      at,
      value: isEmployed && isEnabled(flag),
    }));
  };
  return { firstSnapshotAt: context.snapshots[0]?.utcAt ?? Infinity, getActivity, getValues };
}
