import type { LimitFunction } from "p-limit";
import type { AuditServices } from "#lib/audit/services.ts";
import type { StoredToken } from "./tokens.ts";

export interface AuthServices extends AuditServices {
  /** Serializes changes whose validity depends on other users. */
  readonly userLock: LimitFunction;
  /** Held in memory only, so that a link in an old log is invalid after a restart. */
  readonly firstAdminLink: { storedToken?: StoredToken };
  /** The dashboard's origin: FIELDTRAIL_URL, or else its listening address once it has one. */
  readonly dashboard: { url?: string };
}
