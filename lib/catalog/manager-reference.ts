/** A field refers to a person by id, employee number, email or name. sql/queries/match-manager-terms.sql reads the same forms. */
import { expandUmlauts, splitSearchWords } from "#lib/search-text.ts";

/**
 * Splits "Ada Okafor (1042)", "Ada Okafor <ada@example.com>" and "1042 - Ada Okafor". The brackets can also hold a note
 * such as "On Leave". Returns undefined for a value with one part.
 */
export function splitReference(value: string): { name: string; qualifier: string } | undefined {
  const { name, qualifier } =
    (
      /^(?<name>.*[^ ]) ?[(<[](?<qualifier>[^()<>[\]]+)[)>\]]$/.exec(value) ??
      /^(?=\S*\d)(?<qualifier>\S+) - (?<name>.+)$/.exec(value)
    )?.groups ?? {};
  return name && qualifier ? { name, qualifier } : undefined;
}

/** Returns the id, the email and the name in `value`, each normalized, or empty if it has none. */
function listIdentifiers(value: string): string[] {
  const { name, qualifier } = splitReference(value) ?? { name: value, qualifier: value };
  const text = qualifier.toLowerCase();
  const id = /\d/.test(text) && !text.includes("@") ? text.replace(/^0+(?=\d)|\.0$/g, "") : "";
  const words = /[\d@]/.test(name) ? [] : splitSearchWords(name.replace(/\([^()]*\)/g, ""));
  return [id, text.includes("@") ? text : "", words.sort().join(" ")];
}

function omitInitials(name: string): string {
  return name.replace(/(^| )[a-z]\.?(?= |$)/g, "").trim();
}

/** Whether `a` and `b` refer to the same person. Returns undefined if they cannot be compared, as a name and an id. */
export function isSameReference(a: string, b: string): boolean | undefined {
  return haveSameIdentifier(a, b) || haveSameIdentifier(expandUmlauts(a), expandUmlauts(b));
}

function haveSameIdentifier(a: string, b: string): boolean | undefined {
  const [first, second] = [listIdentifiers(a), listIdentifiers(b)];
  // The brackets can also hold a level or a position number, which two people share.
  if (first[2] && second[2] && new Set(first[2].split(" ")).isDisjointFrom(new Set(second[2].split(" "))))
    return false;
  const index = first.findIndex((identifier, other) => identifier && second[other]);
  if (index < 0) return undefined;
  const [one = "", other = ""] = [first[index], second[index]];
  return one === other || (index === 2 && (omitInitials(one) === other || omitInitials(other) === one));
}

/** Matches a value that says that there is no manager, such as SuccessFactors' `NO_MANAGER`. */
export const MANAGER_PLACEHOLDER =
  /^(\p{P}*|0+|-1|n\W?a|none|no[\W_]*(manager|supervisor)|not (assigned|applicable)|unassigned|vacant|tbd|(the )?board( of directors)?|keine?r?|aucun|ninguno)$/iu;
