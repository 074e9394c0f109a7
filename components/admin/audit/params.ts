import { createLoader, parseAsStringLiteral } from "nuqs/server";
import { parseAsDay, parseAsPage, parseAsText } from "#components/ui/url-params.ts";
import { AUDIT_ACTIONS, type AuditAction } from "#lib/audit/actions.ts";

export const auditParams = {
  page: parseAsPage,
  actor: parseAsText,
  action: parseAsStringLiteral(Object.keys(AUDIT_ACTIONS) as AuditAction[]),
  target: parseAsText,
  record: parseAsText,
  field: parseAsText,
  since: parseAsDay,
  until: parseAsDay,
};

export const loadAuditParams = createLoader(auditParams);
