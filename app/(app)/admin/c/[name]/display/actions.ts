"use server";

import { z } from "zod";
import { defineAdminAction } from "#app/_server/action.ts";
import { buildStatusChoice } from "#lib/catalog/employment-status.ts";
import { resolveRoleIds, SINGLE_ROLES, type SingleRole } from "#lib/catalog/field-roles.ts";
import { detectTerminationType, TERMINATION_TYPES } from "#lib/queries/events/termination-types.ts";
import type { QueryContext } from "#lib/queries/query-context.ts";
import { openQueryContext } from "#lib/queries/query-context.ts";
import { updateDisplaySettings } from "#lib/sources/display.ts";
import { parseTimeZone } from "#lib/time.ts";

/** Defines the action of a form with the inputs of `shape`. It saves the settings that `buildChoice` returns. */
function defineSettingsAction<Shape extends z.ZodRawShape>(
  shape: Shape,
  buildChoice: (
    form: z.output<z.ZodObject<Shape>>,
    context: QueryContext,
  ) => Parameters<typeof updateDisplaySettings>[3],
) {
  return defineAdminAction(z.object({ ...shape, collection: z.string() }), async ({ app, viewer }, input) => {
    const { collection, ...form } = input as { collection: string };
    const context = await openQueryContext(app, viewer, collection);
    await updateDisplaySettings(app, viewer, collection, buildChoice(form as never, context));
    return "Saved.";
  });
}

const nounSchema = z
  .string()
  .trim()
  .regex(/^.{1,40}$/, "The singular and the plural must each have 1 to 40 characters.");

export const saveNoun = defineSettingsAction(
  { one: nounSchema, many: nounSchema, staff: z.string().optional() },
  ({ staff, ...noun }) => ({ noun, staff: staff !== undefined }),
);

export const saveTimeZone = defineSettingsAction({ timeZone: z.string() }, ({ timeZone }) => ({
  timeZone: parseTimeZone(timeZone),
}));

/** A field id. The empty string selects the automatic field, and 0 selects no field. */
const fieldIdSchema = z
  .string()
  .regex(/^\d{0,5}$/)
  .transform((text) => (text === "" ? undefined : Number(text)))
  .optional();
const rolesShape = Object.fromEntries(SINGLE_ROLES.map((role) => [role, fieldIdSchema]));

export const saveFields = defineSettingsAction(
  {
    name0: fieldIdSchema,
    name1: fieldIdSchema,
    name2: fieldIdSchema,
    ...(rolesShape as Record<SingleRole, typeof fieldIdSchema>),
  },
  ({ name0, name1, name2, ...roles }, context) => {
    const parts = [...new Set([name0, name1, name2])].flatMap((id) => id || []);
    // Settings that list the values of a role's field are reset when the role gets another field.
    const { single } = resolveRoleIds(context.fields, { ...context.collection, display: roles });
    const hasNewField = (role: SingleRole): boolean =>
      roles[role] !== context.collection.display?.[role] && single[role] !== context.roles[role]?.id;
    return {
      ...roles,
      name: parts.length > 0 ? parts : undefined,
      ...(hasNewField("status") && { notEmployed: undefined, employed: undefined, endings: undefined }),
      ...(hasNewField("department") && { departmentMappings: undefined }),
      ...(hasNewField("terminationReason") && { terminationTypes: undefined }),
    };
  },
);

const valuesSchema = z.array(z.string());

export const saveStatuses = defineSettingsAction(
  { offered: valuesSchema, employed: valuesSchema },
  ({ offered, employed }, { roles }) => buildStatusChoice(roles, offered, employed),
);

export const saveDepartmentMappings = defineSettingsAction(
  { from: valuesSchema, to: valuesSchema },
  (form) => {
    const successors = new Map(form.from.map((from, index) => [from.trim(), form.to[index]?.trim()]));
    return {
      departmentMappings: [...successors].flatMap(([from, to]) =>
        from && to && from !== to ? { from, to } : [],
      ),
    };
  },
);

export const saveTerminationTypes = defineSettingsAction(
  { reason: valuesSchema, type: z.array(z.enum([...TERMINATION_TYPES, "unclassified"])) },
  (form) => ({
    terminationTypes: form.type
      .map((type, index) => ({ reason: form.reason[index] ?? "", type }))
      .filter(({ reason, type }) => type !== detectTerminationType(reason)),
  }),
);
