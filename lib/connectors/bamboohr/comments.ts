import type { Sensitivity } from "#lib/catalog/catalog.ts";

const COMMENT_PATTERN = /(\b|_)([Cc]omment|COMMENT|[Nn]ote|[Rr]emark)s?\b|[a-z](Comment|Note|Remark)s?\b/;

/**
 * Classifies a free-text comment, whose content no name can predict. The comment on an employment status gives
 * the reason for a leave or termination, which is often medical.
 */
export function classifyComment(
  names: readonly string[],
  parents: readonly (string | undefined)[] = [],
): Sensitivity | undefined {
  if (!names.some((name) => COMMENT_PATTERN.test(name))) return undefined;
  return [...names, ...parents].some((name) => name?.startsWith("employmentStatus")) ? "health" : "other";
}
