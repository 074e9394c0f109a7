import type { QueryContext } from "#lib/queries/query-context.ts";
import type { Link, LinkSide } from "#lib/sources/links.ts";
import { getLinkKeys } from "./link-keys.ts";

const COMPARED_ROLES = ["title", "department", "location"] as const;

/** Whether both collections have emails: in a field of each, or in a field of one and as the ids of the other. */
async function canMatchByEmail(own: QueryContext, other: QueryContext): Promise<boolean> {
  if (Boolean(own.roles.email) === Boolean(other.roles.email)) return Boolean(own.roles.email);
  const readKeys = async (context: QueryContext): Promise<Set<string>> =>
    new Set((await getLinkKeys({ context, keyField: context.roles.email })).keys);
  return !(await readKeys(own)).isDisjointFrom(await readKeys(other));
}

/** Returns the initial choices of a new link. */
export async function suggestLink(own: QueryContext, other: QueryContext): Promise<Link> {
  const isByEmail = await canMatchByEmail(own, other);
  const comparedRoles = COMPARED_ROLES.filter((role) => own.roles[role] && other.roles[role]);
  const suggestSide = ({ collection, roles, fields }: QueryContext): LinkSide => ({
    collectionId: collection.id,
    keyField: (isByEmail && roles.email?.id) || 0,
    enabledField: fields.find(({ name }) => /^(account|is)?[ _]?enabled$/i.test(name))?.id ?? 0,
    comparedFields: comparedRoles.map((role) => roles[role]?.id ?? 0),
  });
  return { own: suggestSide(own), other: suggestSide(other) };
}
