import type { Viewer } from "#lib/auth/viewer.ts";
import type { Field } from "#lib/catalog/catalog.ts";
import type { RoleIds } from "#lib/catalog/field-roles.ts";
import { listRoleColumns } from "#lib/catalog/role-successions.ts";
import { type AuditEvent, writeAuditEntry, writeGroupedAuditEntry } from "./entries.ts";
import type { AuditServices } from "./services.ts";

/** The statement parameters that select fields by id. Rows name theirs in a `field` column. */
const FIELD_PARAMETERS = ["field", "fields", "filterFields", "valueField", "groupField", "conditionFields"];

export type ReadEvent = Pick<AuditEvent, "action" | "entityId" | "entityKey" | "detail">;

/** Tracks which restricted fields one request reads from a collection, and records them in the audit log. */
export class ReadAudit {
  private readonly services: AuditServices;
  private readonly viewer: Viewer;
  private readonly target: string;
  /** The restricted fields that the request may read but has not, by id. */
  private readonly unreadFields: Map<unknown, Field>;
  private unrecordedNames: string[] = [];
  private hasRead = false;
  private hasEntry = false;
  private event?: ReadEvent;

  constructor(services: AuditServices, viewer: Viewer, target: string, visibleFields: readonly Field[]) {
    this.services = services;
    this.viewer = viewer;
    this.target = target;
    this.unreadFields = new Map(
      visibleFields.filter(({ policy }) => policy === "restricted").map((field) => [field.id, field]),
    );
  }

  /** Describes the request. From now on, a restricted field is recorded before its values are returned. */
  begin(event: ReadEvent): void {
    this.event = event;
  }

  /** Call when the request ends. `defaultEvent` describes a request that read data without calling `begin`. */
  async finish(defaultEvent?: ReadEvent): Promise<void> {
    const event = this.event ?? (this.hasRead ? defaultEvent : undefined);
    if (event && (!this.hasEntry || this.unrecordedNames.length > 0)) await this.writeEntry(event);
  }

  /** Call before returning `rows`. `fieldIds` are further fields that it reads. A role's field stands for all its columns. */
  async trackRead(
    params: object,
    rows: readonly unknown[],
    fieldIds: readonly number[],
    roles: RoleIds,
  ): Promise<void> {
    this.hasRead = true;
    if (this.unreadFields.size === 0) return;
    const parameterIds = FIELD_PARAMETERS.flatMap((name) => (params as Record<string, unknown>)[name]);
    const trackField = (id: unknown): void => {
      const field = this.unreadFields.get(id);
      if (field && this.unreadFields.delete(id)) this.unrecordedNames.push(field.name);
    };
    for (const id of [...fieldIds, ...parameterIds]) listRoleColumns(roles, id as number).forEach(trackField);
    for (const row of rows) trackField((row as { field?: unknown }).field);
    if (this.event && this.unrecordedNames.length > 0) await this.writeEntry(this.event);
  }

  private async writeEntry(event: ReadEvent): Promise<void> {
    const fields = this.unrecordedNames.sort();
    [this.unrecordedNames, this.hasEntry] = [[], true];
    const write = event.action === "export" ? writeAuditEntry : writeGroupedAuditEntry;
    await write(this.services, this.viewer, { ...event, target: this.target, fields });
  }
}
