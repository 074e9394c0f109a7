/** The audited actions and their labels. */
export const AUDIT_ACTIONS = {
  "sign-in": "Signed in",
  "sign-in-failed": "Failed to sign in",
  "sign-out": "Signed out",
  view: "Viewed",
  read: "Listed or searched",
  export: "Exported",
  setting: "Changed a setting",
  user: "Changed a user",
  run: "Started a run",
  review: "Reviewed payroll",
  erase: "Erased",
} as const;

export type AuditAction = keyof typeof AUDIT_ACTIONS;
