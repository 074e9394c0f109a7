import type { StorageServices } from "#lib/storage/services.ts";
import type { AuditWriter } from "./writer.ts";

export interface AuditServices extends StorageServices {
  /** Write to it through `writeAuditEntry`. */
  readonly auditLog: AuditWriter;
}
