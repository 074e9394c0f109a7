/** Resolves a subscription to its view and recipient, and reads the view's rows as that recipient. */
import { hash } from "node:crypto";
import type { ReadEvent } from "#lib/audit/read-audit.ts";
import { createSubjectHasher } from "#lib/audit/subjects.ts";
import { listCategories } from "#lib/auth/grants.ts";
import { isAccountConfirmed, toViewer, type User, userDocuments } from "#lib/auth/users.ts";
import { isAdmin, type Viewer } from "#lib/auth/viewer.ts";
import { type Field, getFieldLabel } from "#lib/catalog/catalog.ts";
import { FieldtrailError, formatQuotedList, isExpectedError } from "#lib/errors.ts";
import type { ExportFile } from "#lib/exports/exporter.ts";
import { findStaleFields } from "#lib/queries/fields/list-stale-role-fields.ts";
import { openQueryContext, type QueryContext } from "#lib/queries/query-context.ts";
import { type CollectionRecord, listCollections } from "#lib/sources/registry.ts";
import { DAY_MS } from "#lib/time.ts";
import {
  buildExportQuery,
  refersToField,
  type SavedView,
  savedViewDocuments,
} from "#lib/views/saved-view.ts";
import { canReadView } from "#lib/views/view-access.ts";
import { type Destination, EMAIL_DESTINATION } from "./destinations.ts";
import type { AlertServices } from "./services.ts";
import { type Checkpoint, HASH_BYTES, type Subscription } from "./subscription.ts";

/** Covers a weekly digest and three days of retries. */
const LOOKBACK_MS = 10 * DAY_MS;

export interface AlertTarget {
  view: SavedView;
  collection: CollectionRecord;
  user: User;
  /** Undefined for email, and for a destination that the operator has removed. */
  destination?: Destination;
  recipient: Viewer;
  isConfigured: boolean;
}

/** Others read a channel too, so it receives only what both it and the subscriber are granted. */
function limitToDestination(viewer: Viewer, { restricted }: Destination): Viewer {
  if (isAdmin(viewer)) return { name: viewer.name, role: "analyst", sources: "all", restricted };
  const granted = listCategories(restricted);
  return {
    ...viewer,
    restricted: listCategories(viewer.restricted).filter((category) => granted.includes(category)),
  };
}

/** Returns undefined if the user, the view or its collection is gone, or the view is no longer shared. */
export function findAlertTarget(
  services: Pick<AlertServices, "metadata" | "settings">,
  subscription: Subscription,
): AlertTarget | undefined {
  const user = services.metadata.get(userDocuments, subscription.userId);
  const view = services.metadata.get(savedViewDocuments, subscription.viewId);
  const collection = listCollections(services).find(({ id }) => id === view?.collectionId);
  if (!user || !view || !collection || !(view.isShared || view.ownerId === user.id)) return undefined;
  const destination = services.settings.destinations.get(subscription.destination);
  return {
    view,
    collection,
    user,
    destination,
    recipient: destination ? limitToDestination(toViewer(user), destination) : toViewer(user),
    isConfigured: Boolean(
      subscription.destination === EMAIL_DESTINATION ? services.settings.smtp : destination,
    ),
  };
}

/** Whether a retry would fail in the same way until the view, the data or the grants change. */
export function isPauseError(error: unknown): error is FieldtrailError {
  return isExpectedError(error) && ["input", "not-found", "forbidden"].includes(error.code);
}

export interface ViewRows {
  context: QueryContext;
  file: ExportFile;
  hashRow(cells: readonly string[]): number;
  /** The view's fields that the source has dropped. Their ids are tracked like row hashes, so each is reported once. */
  droppedFields: Field[];
}

export function describeDroppedFields(fields: readonly Field[]): string | undefined {
  if (fields.length === 0) return undefined;
  return `The latest data has no ${formatQuotedList(fields.map(getFieldLabel))}, so the view keeps the last known values. If the column was renamed, save the view again with the new field.`;
}

/** With `auditEvent`, the restricted fields that are read are recorded in the audit log. */
export async function openViewRows(
  services: AlertServices,
  { view, collection, user, recipient, destination, isConfigured }: AlertTarget,
  { startedAt, checkedAt }: Pick<Checkpoint, "startedAt" | "checkedAt">,
  auditEvent?: ReadEvent,
): Promise<ViewRows> {
  if (!isConfigured) throw new FieldtrailError("input", "This destination is not set up. Ask the operator.");
  if (!isAccountConfirmed(services, user))
    throw new FieldtrailError(
      "forbidden",
      "Your identity provider has not confirmed your account. Sign in again.",
    );
  const query = buildExportQuery(view);
  if (query.get("known"))
    throw new FieldtrailError(
      "input",
      "A view as known on a past day never changes. Save it without that day.",
    );
  if (!(await canReadView(services, recipient, view))) {
    const subject = destination ? "this destination may not receive" : "you may not see";
    throw new FieldtrailError(
      "forbidden",
      `The view depends on a restricted field such as pay, or on a source, link or person, that ${subject}.`,
    );
  }
  // The page would ignore a filter on a merged field, or match nothing.
  const { catalog } = await services.getCollection(collection.id).getState();
  if (catalog.fields.some((field) => field.mergedInto && refersToField(view, field)))
    throw new FieldtrailError("input", "The view uses a field that was merged. Save it with the new field.");
  const context = await openQueryContext(services, recipient, collection.name);
  if (auditEvent) context.audit.begin(auditEvent);
  const exporter = new Map(Object.entries(services.exporters)).get(view.exportName);
  const since = new Date(Math.max(startedAt, checkedAt - LOOKBACK_MS)).toISOString();
  const file = await Promise.try(() => exporter?.(context, query, { services, since })).catch(
    // The reason for a pause is stored, and the exporter's message can quote the view's filters.
    (error: unknown) => (isPauseError(error) ? undefined : Promise.reject(error)),
  );
  if (!file) throw new FieldtrailError("not-found", "The view can no longer be opened.");
  const keyIndexes = file.header.flatMap((header, index) =>
    (file.keyColumns?.includes(header) ?? true) ? index : [],
  );
  const secret = createSubjectHasher(services, collection.name)(`alert ${view.id}`);
  const hashRow = (cells: readonly string[]): number =>
    hash("sha256", secret + JSON.stringify(keyIndexes.map((index) => cells[index])), "buffer").readUIntBE(
      0,
      HASH_BYTES,
    );
  const usedFields = context.fields.filter((field) => refersToField(view, field));
  return { context, file, hashRow, droppedFields: [...findStaleFields(context, usedFields).keys()] };
}
