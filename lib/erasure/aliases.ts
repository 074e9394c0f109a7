/** Other entities refer to a person by an alias: an id, employee number, email address or name. */
import type { Field } from "#lib/catalog/catalog.ts";
import type { RoleIds } from "#lib/catalog/field-roles.ts";
import { splitReference } from "#lib/catalog/manager-reference.ts";
import { getSuccessorId } from "#lib/catalog/role-successions.ts";

/** Replaces an erased person's alias in other entities' values. */
export const ERASED_VALUE = "(erased)";

const ROLE_WORDS =
  /manager|mgr|supervisor|reports?to|reportingto|boss|lead|owner|approver|reviewer|mentor|buddy|coach|recruiter|assistant|hrbp|hrpartner|businesspartner|(department|dept|division|team)head|(changed|created|entered|modified|updated|approved|referred)by|vorgesetzter?|fuhrungskraft|responsable|jefe|gestor|leidinggevende/;
const QUALIFIER_WORDS =
  /employee|worker|associate|person|personnel|staff|user|work|full|display|legal|preferred/;
const NAME_PART_WORDS = /(first|given|middle|last|family|sur|vor|nach)name/;
const IDENTIFIER_WORDS = new RegExp(`${NAME_PART_WORDS.source}|name|e?id|number|no|nr|email|emailaddress`);
/** Workday names a supervisory organization after its manager: "Sales (Ada Okafor)". */
const REFERENCE_FIELD_NAME = new RegExp(
  `((${ROLE_WORDS.source})(s?(${QUALIFIER_WORDS.source}){0,2}(${IDENTIFIER_WORDS.source}))?|managementchain|supervisoryorg(anization)?)$`,
);

function toLetters({ name }: Field): string {
  return name
    .normalize("NFKD")
    .toLowerCase()
    .replace(/level\W*\d+|[^a-z]/g, "");
}

/** Whether `field` holds a reference to a person. Flags such as "Is Manager" do not, although they can equal an id. */
export function isReferenceField(field: Field, roles: RoleIds): boolean {
  if (getSuccessorId(roles, field.mergedInto ?? field.id) === roles.single.manager) return true;
  const name = toLetters(field);
  return field.type !== "boolean" && !/^(is|has)/.test(name) && REFERENCE_FIELD_NAME.test(name);
}

/** Ignores letter case, accents, commas and word order, so that "Okafor, Ada" equals "ada okafor". */
export function normalizeAlias(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .toLowerCase()
    .split(/[\s,]+/)
    .filter(Boolean)
    .sort()
    .join(" ");
}

/** Returns an alias that the spellings of one id share, such as 00184 and 184.0. It follows sql/ingest/id-variants.sql. */
export function toIdAlias(id: string): string {
  return `\tid ${id.includes("@") ? id.toLowerCase() : id.replace(/(^|")'?0*(\d+)(?:[.,]0+)?("|$)/g, "$1$2$3")}`;
}

/** Marks the alias of a first or last name. The tab keeps it from matching a word of free text. */
const NAME_PART_PREFIX = "\tname ";

export function toNamePartAlias(text: string): string {
  return NAME_PART_PREFIX + normalizeAlias(text);
}

/** Returns the normalized aliases that `value` can stand for: itself, and each of its parts. */
export function parseReference(value: string): string[] {
  const parts = Object.values(splitReference(value) ?? {});
  return [value, ...parts].flatMap((part) => [normalizeAlias(part), toIdAlias(part), toNamePartAlias(part)]);
}

/**
 * Like `parseReference`, for a stored value of `field`, or without `field` an author. Half of a name can be any word,
 * so it refers to a person only in a field such as "Manager Last Name".
 */
export function parseStoredReference(value: string, field?: Field): string[] {
  const holdsNamePart = field && NAME_PART_WORDS.test(toLetters(field));
  return parseReference(value).filter((alias) => holdsNamePart || !alias.startsWith(NAME_PART_PREFIX));
}

export function splitWords(text: string): string[] {
  return text.split(/[\s,:;'’"()~]+|[.!?]+(?=\s|$)/).filter(Boolean);
}

/** Whether free text has every word of one of `aliases`. A number is more likely an amount, so ids are not matched. */
export function containsAlias(text: string, aliases: ReadonlySet<string>): boolean {
  const words = new Set(splitWords(text).flatMap(parseReference));
  const textAliases = [...aliases].filter((alias) => /\p{L}/u.test(alias) && !alias.startsWith("\t"));
  return textAliases.some((alias) => splitWords(alias).every((word) => words.has(word)));
}
