/** Derives the default policy of each field in an account. */
import type { Sensitivity } from "#lib/catalog/catalog.ts";
import { PENDING_REVIEW } from "#lib/catalog/classification.ts";
import { isOrdinaryName } from "#lib/catalog/ordinary-names.ts";
import { classifyField } from "#lib/catalog/sensitivity.ts";
import type { Column } from "#lib/ingest/batch.ts";
import { classifyComment } from "./comments.ts";
import { type AccountField, isListField } from "./discover.ts";
import { getFieldType } from "./field-types.ts";
import { ALIAS_BY_ID } from "./standard-fields.ts";

/** Standard aliases that are sensitive in BambooHR but not in every source. */
const SENSITIVE_ALIASES: readonly (readonly [Sensitivity, RegExp])[] = [
  ["pay", /^(pay[A-Z]\w*|amount|percentage)$/],
  ["health", /Tracker/],
  [
    "contact",
    /^(home[A-Z]\w*|address\w*|city|state|stateCode|zipcode|\w+Url|linkedIn|facebook|instagram|pinterest|twitterFeed|skypeUsername|contacts)$/,
  ],
];
const WORK_EMAIL = /work|business|company|supervisor|manager|^email$/i;

const VOLATILE_FIELD_PATTERN =
  /^(last ?changed\w*|age|(\w+ ?)?photo ?(ur[il]|link)?)$|length ?of ?service|tenure(?!d| ?(track|status|date))|years ?(of|in) ?service|time ?in ?(role|position|job)|balance|\b(time|hours|days) (accrued|taken|used|scheduled)|\(YTD\)/i;

function listFieldNames({ name, label, entries, dataset }: AccountField): string[] {
  const listed = entries.flatMap((entry) => [entry.alias, entry.name]);
  return [name, label, ...listed, dataset?.name, dataset?.label].filter((text) => !!text) as string[];
}

function classifyOwnSensitivity(field: AccountField): Sensitivity | undefined {
  const { entries, table, dataset } = field;
  const names = listFieldNames(field);
  // A time-off policy is named for a reason, as in "Maternity - Policy", but is assigned to every employee.
  if (entries.some(({ type }) => type.startsWith("time_off_type"))) return undefined;
  const parents = [table?.alias, dataset?.parentName, dataset?.entityName];
  if (classifyComment(names, parents) === "health") return "health";
  const aliases = [field.name, dataset?.name, table?.alias, ...entries.map(({ alias }) => alias)];
  return [
    ...entries.map(({ type }) => classifyField({ names, type })),
    classifyField({ names }),
    ...parents.map((parent) => classifyField({ names: [], parent })),
    SENSITIVE_ALIASES.find(([, pattern]) =>
      aliases.some((alias) => alias && !/^custom|photo/i.test(alias) && pattern.test(alias)),
    )?.[0],
    entries.some(({ type }) => type === "email") && !names.some((name) => WORK_EMAIL.test(name))
      ? ("contact" as const)
      : undefined,
  ].find((sensitivity) => sensitivity !== undefined);
}

/**
 * Returns the keys of the field groups that may hold the same data: base id (before the dot), table and
 * alias.
 */
function listGroupKeys(field: AccountField): string[] {
  return [
    ...(field.id ? [`id ${field.id.split(".")[0]}`] : []),
    ...(isListField(field) ? [`table ${field.table?.alias}`] : []),
    ...field.entries.flatMap(({ alias }) => (alias && !field.table ? `alias ${alias}` : [])),
  ];
}

/** Whether the field is one of BambooHR's standard fields, or a custom field with an ordinary label. */
function isRecognized(field: AccountField): boolean {
  const { id, label, entries, table } = field;
  const isBuiltIn = (alias: string): boolean => /^(?!custom)[a-z]/.test(alias);
  if (table && !isBuiltIn(table.alias)) return false;
  if (id === undefined || ALIAS_BY_ID.has(id) || entries.some(({ alias }) => isBuiltIn(alias))) return true;
  return !isListField(field) && isOrdinaryName(label) && entries.every(({ type }) => type !== "textarea");
}

export function buildColumns(fields: readonly AccountField[]): Map<AccountField, Column> {
  const ownSensitivities = new Map(fields.map((field) => [field, classifyOwnSensitivity(field)]));
  const groupSensitivities = new Map<string, Sensitivity>();
  for (const [field, sensitivity] of ownSensitivities) {
    // A subfield's sensitivity does not propagate (a course's cost versus its completion date), except for
    // benefits.
    const propagates = !field.id?.includes(".") || field.entries.some(({ type }) => type.includes("benefit"));
    if (sensitivity && propagates)
      for (const groupKey of listGroupKeys(field))
        if (!groupSensitivities.has(groupKey)) groupSensitivities.set(groupKey, sensitivity);
  }
  return new Map(
    fields.map((field) => {
      const { key, name, label, entries } = field;
      const inherited = listGroupKeys(field).flatMap((groupKey) => groupSensitivities.get(groupKey) ?? []);
      // Table rows are returned with all columns, so all columns share one sensitivity class.
      const sensitivity =
        (isListField(field) ? inherited[0] : ownSensitivities.get(field)) ??
        inherited[0] ??
        classifyComment(listFieldNames(field));
      const isVolatile =
        listFieldNames(field).some((text) => VOLATILE_FIELD_PATTERN.test(text)) ||
        entries.some(({ type }) => type === "time_off_type" || type === "photo");
      const column = { key, name, label, type: getFieldType(field) };
      if (sensitivity && !(isVolatile && sensitivity === "demographics"))
        return [field, { ...column, policy: "blocked", sensitivity }];
      if (isVolatile) return [field, { ...column, policy: "ignored" }];
      return [field, { ...column, ...(isRecognized(field) ? { policy: "tracked" } : PENDING_REVIEW) }];
    }),
  );
}
