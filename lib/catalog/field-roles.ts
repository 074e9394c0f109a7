/** Field roles say which field holds an entity's name, department, status and so on. */

import { z } from "zod";
import { type Field, getFieldLabel, type InferredType, normalizeName } from "./catalog.ts";
import {
  detectStatusCodes,
  resolveStatusRules,
  type StatusRules,
  statusRulesSchema,
} from "./employment-status.ts";
import { createFieldFinder, getValueDomain, normalizeFieldName } from "./role-names.ts";
import {
  canReadRole,
  columnGapSchema,
  findSuccession,
  type ImportGroup,
  listColumnGaps,
  listRoleColumns,
  occursWithout,
  type Succession,
  successionSchema,
} from "./role-successions.ts";

/** The roles that have at most one field. To add one, list it here and in role-names.ts. */
export const SINGLE_ROLES = [
  "title",
  "department",
  "location",
  // Holds the manager's id, number, email or name.
  "manager",
  "status",
  "hireDate",
  "terminationDate",
  "fte",
  "terminationReason",
  "level",
  "pay",
  // Applies to those whose pay is empty or 0, as an hourly rate does beside a salary.
  "secondPay",
  "currency",
  "payPeriod",
] as const;
export type SingleRole = (typeof SINGLE_ROLES)[number];

/** The roles that have a column in `assignments`, which queries can read instead of `changes`. */
export const ROLE_COLUMNS = ["title", "department", "location", "manager", "status"] as const;
export type RoleColumn = (typeof ROLE_COLUMNS)[number];

/** The roles that only a collection of employees has. */
export const STAFF_ROLES = SINGLE_ROLES.filter(
  (role): boolean => !["title", "department", "location", "manager", "currency"].includes(role),
);

/** An admin's choice of fields, by id. 0 is no field, and an omitted role is chosen automatically. */
export const roleChoiceSchema = z
  .object({
    ...(Object.fromEntries(SINGLE_ROLES.map((role) => [role, z.int()])) as Record<SingleRole, z.ZodInt>),
    name: z.array(z.int()),
    notEmployed: z.array(z.string()),
    employed: z.array(z.string()),
    endings: z.array(z.string()),
  })
  .partial();

export interface CollectionSettings {
  /** Whether the entities are employees. */
  isStaff: boolean;
  /** The names of the source's dated status field and of its undated Active/Inactive field. */
  employment?: { status: string; active: string };
  display?: z.infer<typeof roleChoiceSchema> & { timeZone?: string };
}

/** The resolved roles, as field ids. */
export const roleIdsSchema = statusRulesSchema.extend({
  name: z.array(z.int()),
  searched: z.array(z.int()),
  single: z.record(z.string(), z.int()),
  successions: z.array(successionSchema).default([]),
  /** The termination reason is that of the latest action, which can also be a raise or a transfer. */
  hasActionReasons: z.boolean().default(false),
  hasHourlyPay: z.boolean().default(false),
  /** The gaps of the FTE, the statuses and the dates. Queries find those of other fields. */
  gaps: z.array(columnGapSchema.extend({ field: z.int() })).default([]),
});
export type RoleIds = z.infer<typeof roleIdsSchema>;

export interface FieldRoles extends StatusRules, Partial<Record<SingleRole, Field>> {
  /** The name is these fields' values, joined by spaces. */
  name: Field[];
  /** These replace an empty name, in this order. */
  fullName?: Field;
  email?: Field;
  /** The source's undated Active/Inactive field, which can change without a new status. */
  active?: Field;
  /** A second status field, a flag or an action. It decides where the status does not. */
  secondaryStatus?: Field;
  /** The start of a later employment, in a source whose hire date stays that of the first. */
  rehireDate?: Field;
  /** The fields that search reads: name parts, other names, emails and numbers. */
  searched: Field[];
  successions: Succession[];
}

const PERIOD_WORD = /an+u[ae]l|year|jahres|month|monat|mensu[ae]l/i;

/** Whether `text`, which is a field's name, a pay period or the unit of an amount, refers to hours. */
export function isHourly(text: string): boolean {
  return /hour|st(u|ü|ue)nd|horaire|\b(h|hrs?|hrly|hora|uur(loon)?)\b/i.test(text);
}

function compareHourlyLast(a: Field, b: Field): number {
  return Number(isHourly(a.name)) - Number(isHourly(b.name));
}

/** Whether `period` says when `pay` is paid and not what it covers, as "Biweekly" does beside 52,000. */
function isPaySchedule(period: Field, pay: Field, imports: readonly ImportGroup[]): boolean {
  const hasType = ({ id }: Field, type: InferredType): boolean =>
    imports.some(({ layout }) => layout.types?.[id]) &&
    imports.every(({ layout }) => (layout.types?.[id] ?? type) === type);
  return (
    PERIOD_WORD.test(pay.name) ||
    isHourly(pay.name) ||
    (/^pay(frequency|period)$/.test(normalizeFieldName(period.name)) &&
      !/rate/i.test(pay.name) &&
      hasType(period, "schedule") &&
      hasType(pay, "annual"))
  );
}

/**
 * Prefers an id, because names are ambiguous. Any candidate identifies the same manager, so one that only some imports
 * have beside another is omitted.
 */
function rankManagerFields(candidates: readonly Field[], imports: readonly ImportGroup[]): Field[] {
  const isId = (field: Field): number =>
    Number(/(id|number|no|nr)$|^(id|personalnummer|matricule)/.test(normalizeFieldName(field.name)));
  const isIncomplete = (field: Field): boolean =>
    candidates.some((other) => occursWithout(imports, other, field) && !occursWithout(imports, field, other));
  return candidates.filter((field) => !isIncomplete(field)).sort((a, b) => isId(b) - isId(a));
}

/** Resolves the roles among `fields`. `imports` are in time order. */
export function resolveRoleIds(
  fields: readonly Field[],
  { isStaff, employment, display: choice = {} }: CollectionSettings,
  imports: readonly ImportGroup[] = [],
): RoleIds {
  const findCommon = createFieldFinder(fields);
  const findByName = (name?: string): Field | undefined =>
    fields.find((field) => field.name === name && !field.mergedInto);
  const findById = (id: number): Field | undefined =>
    fields.find((field) => field.id === id && !field.mergedInto);
  // A restricted date would change the headcount for some viewers only, and hide the status rule from the others.
  const isTracked = (field: Field): boolean => field.policy === "tracked";
  const successions: Succession[] = [];
  const singleFields: Partial<Record<SingleRole, Field>> = {};
  const selectField = (
    candidates: readonly Field[],
    allowedFields = fields,
    getDomain?: typeof getValueDomain,
  ): Field | undefined => {
    const succession = findSuccession(candidates, allowedFields, imports, getDomain);
    if (succession) successions.push(succession);
    return succession ? findById(succession.field) : candidates[0];
  };
  /** Selects among the tracked `candidates` that have never had the role of `other`. */
  const selectTrackedField = (candidates: readonly Field[], other?: Field): Field | undefined => {
    const usedIds = other ? listRoleColumns({ successions }, other.id) : [];
    const isAllowed = (field: Field): boolean => isTracked(field) && !usedIds.includes(field.id);
    return selectField(candidates.filter(isAllowed), fields.filter(isAllowed));
  };
  const resolveRole = (role: SingleRole): Field | undefined => {
    if (!isStaff && STAFF_ROLES.includes(role)) return undefined;
    if (role === "secondPay" && !singleFields.pay) return undefined;
    if (choice[role] !== undefined) return findById(choice[role]);
    // A "Title" that holds "Mr" and "Mrs" is demographic.
    if (role === "title")
      return selectField(findCommon(role).filter(({ sensitivity }) => sensitivity !== "demographics"));
    if (role === "pay") return selectField(findCommon(role).sort(compareHourlyLast));
    if (role === "secondPay") {
      const payIds = listRoleColumns({ successions }, singleFields.pay?.id ?? 0);
      const isUnused = ({ id }: Field): boolean => !payIds.includes(id);
      const candidates = findCommon("pay").sort((a, b) => compareHourlyLast(b, a));
      return selectField(candidates.filter(isUnused), fields.filter(isUnused));
    }
    if (role === "hireDate" || role === "terminationDate") return selectTrackedField(findCommon(role));
    // A source with dated statuses has dated manager names too, but no history of manager ids.
    if (role === "manager" && !employment) return selectField(rankManagerFields(findCommon(role), imports));
    if (role === "department" || role === "location")
      return selectField(findCommon(role), fields, getValueDomain);
    // A higher number on another scale is no promotion.
    if (role === "level")
      return selectField(
        findCommon(role).filter((field, _, [best = field]) => getValueDomain(field) === getValueDomain(best)),
      );
    return (role === "status" && findByName(employment?.status)) || selectField(findCommon(role));
  };

  const isReported = ({ id }: Field): number => Number(imports.at(-1)?.fieldIds.has(id) ?? true);
  const fullNames = findCommon("fullName").sort((a, b) => isReported(b) - isReported(a));
  const preferredNames = findCommon("otherNames").filter(({ name }) => !fullNames[0] && /first/i.test(name));
  const firstName = selectField(findCommon("firstName")) ?? preferredNames[0];
  // In German, "Name" beside "Vorname" is the last name.
  const hasGermanNames = firstName && normalizeName(firstName.name) === "vorname";
  const lastName = selectField([
    ...findCommon("lastName"),
    ...fullNames.filter((field) => hasGermanNames && normalizeName(field.name) === "name"),
  ]);
  const nameParts = [firstName, lastName, lastName && findCommon("secondLastName")[0]].filter(
    (field) => field !== undefined,
  );
  const name =
    choice.name?.flatMap((id) => findById(id) ?? []) ??
    (nameParts.length < 2 && fullNames[0] ? [selectField(fullNames) as Field] : nameParts);
  // A contact's company is not one of the contact's names.
  const aliases = fullNames.filter((field) => /^(?!company).*name$/.test(normalizeFieldName(field.name)));
  const searched = [
    ...name,
    ...aliases,
    ...findCommon("otherNames"),
    ...findCommon("email"),
    ...findCommon("number"),
  ];

  for (const role of SINGLE_ROLES) singleFields[role] = resolveRole(role);
  const { status, hireDate, terminationDate, fte, pay, payPeriod } = singleFields;
  if (choice.payPeriod === undefined && pay && payPeriod && isPaySchedule(payPeriod, pay, imports))
    singleFields.payPeriod = undefined;
  const getCodes = (field: Field) => detectStatusCodes(getFieldLabel(field), field.type);
  const actionFields = findCommon("action");
  const isFlag = (field: Field): number => Number(getCodes(field) !== "status");
  const statusFields =
    isStaff && !employment && choice.status === undefined
      ? [...findCommon("status").sort((a, b) => isFlag(b) - isFlag(a)), ...actionFields]
      : [];
  // A contractor is employed, although inactive in payroll.
  const secondaryStatus = selectTrackedField(
    statusFields.filter(({ name }) => !/payroll/i.test(name)),
    status,
  );
  const rehireDate = hireDate && selectTrackedField(findCommon("rehireDate"), hireDate);
  const single = Object.entries({
    ...singleFields,
    email: selectField(findCommon("email")),
    fullName: aliases.find((field) => isTracked(field) && !name.includes(field)),
    rehireDate,
    secondaryStatus,
    active: employment && status?.name === employment.status ? findByName(employment.active) : undefined,
  });
  const otherStatusCodes = statusFields
    .filter((field) => field !== status)
    .map((field) => [field.id, actionFields.includes(field) ? "action" : getCodes(field)]);
  const dates = [hireDate, rehireDate, terminationDate];
  const listColumns = (field?: Field): number[] => (field ? listRoleColumns({ successions }, field.id) : []);
  const listGaps = (field?: Field, substitutes?: number[]): RoleIds["gaps"] =>
    field
      ? listColumnGaps(imports, listColumns(field), substitutes).map((gap) => ({ ...gap, field: field.id }))
      : [];
  return {
    name: name.map(({ id }) => id),
    searched: [...new Set(searched.map(({ id }) => id))],
    single: Object.fromEntries(single.flatMap(([role, field]) => (field ? [[role, field.id]] : []))),
    successions,
    hasHourlyPay: isHourly(pay?.name ?? ""),
    gaps: [
      ...[fte, ...dates].flatMap((field) => listGaps(field)),
      ...[status, secondaryStatus].flatMap((field) => listGaps(field, dates.flatMap(listColumns))),
    ],
    hasActionReasons: /(event|action|status)reason/.test(
      normalizeFieldName(singleFields.terminationReason?.name ?? ""),
    ),
    ...resolveStatusRules(status && getCodes(status), choice, Object.fromEntries(otherStatusCodes)),
  };
}

/** Maps role ids to `fields`. A role that has a column outside them, such as one that the viewer may not read, is omitted. */
export function selectFieldRoles(
  { name, searched, single, ...rules }: RoleIds,
  fields: readonly Field[],
): FieldRoles {
  const fieldsById = new Map(fields.map((field) => [field.id, field]));
  const findFields = (id: number): Field[] =>
    canReadRole(rules, id, fieldsById) ? [fieldsById.get(id) as Field] : [];
  return {
    ...Object.fromEntries(
      Object.entries(single).flatMap(([role, id]) => findFields(id).map((field) => [role, field])),
    ),
    ...rules,
    name: name.flatMap(findFields),
    searched: searched.flatMap(findFields),
  };
}

/** BambooHR's `supervisorId` holds an employee number, which can equal another employee's id. */
export function holdsEmployeeNumbers({ roles }: { roles: FieldRoles }): boolean {
  return /(number|no|nr)$|^supervisorid$/.test(normalizeName(roles.manager?.name ?? ""));
}

/** Joins the name parts, and falls back to `fallbackField`, then to the id. It must agree with sql/fragments/entity-name.sql. */
export function formatEntityName(
  values: Readonly<Record<number, string>>,
  id: string,
  nameFields: readonly number[],
  fallbackField?: number,
): string {
  return (
    nameFields
      .map((field) => values[field])
      .filter(Boolean)
      .join(" ") ||
    (fallbackField && values[fallbackField]) ||
    id
  );
}
