import { findUser } from "#lib/auth/users.ts";
import { canReadField, listRowScopes, type Viewer } from "#lib/auth/viewer.ts";
import { findEntity } from "#lib/queries/entities/find-entity.ts";
import { resolveGroupField } from "#lib/queries/events/group-mapping.ts";
import { listAvailableEventKinds } from "#lib/queries/events/list-events.ts";
import { openLinks, selectLink } from "#lib/queries/links/open-links.ts";
import { listReadableCollections, openQueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import type { CollectionRecord } from "#lib/sources/registry.ts";
import {
  buildDefaultName,
  ENTITY_PARAMETERS,
  findLinkedName,
  hasValueFilter,
  listFilteredRoles,
  listParameterValues,
  refersToField,
  type SavedView,
} from "./saved-view.ts";

export function findViewCollection(
  services: Pick<QueryServices, "metadata">,
  viewer: Viewer,
  view: SavedView,
): CollectionRecord | undefined {
  return listReadableCollections(services, viewer).find(({ id }) => id === view.collectionId);
}

/** Whether `viewer` has a row scope on a collection of `view`, and another user wrote its name and filters. */
function isLimitedReader(
  services: Pick<QueryServices, "metadata">,
  viewer: Viewer,
  view: SavedView,
): boolean {
  const names = [findViewCollection(services, viewer, view)?.name, findLinkedName(view)];
  return (
    names.some((name) => name && listRowScopes(viewer, name).length > 0) &&
    view.ownerId !== findUser(services, viewer.name)?.id
  );
}

/** Returns the name that `viewer` sees. The author's text can name someone outside a row scope. */
export function getViewName(
  services: Pick<QueryServices, "metadata">,
  viewer: Viewer,
  view: SavedView,
): string {
  return isLimitedReader(services, viewer, view) ? buildDefaultName(view) : view.name;
}

/**
 * Whether `viewer` may read everything that the URL of `view` refers to. Otherwise the URL could reveal a field, value
 * or id, and the page would ignore a filter and show other rows than the view's name describes.
 */
export async function canReadView(
  services: QueryServices,
  viewer: Viewer,
  view: SavedView,
): Promise<boolean> {
  const collection = findViewCollection(services, viewer, view);
  if (!collection || (hasValueFilter(view) && isLimitedReader(services, viewer, view))) return false;
  const context = await openQueryContext(services, viewer, collection.name);
  const linkedName = findLinkedName(view);
  if (linkedName && !selectLink(await openLinks(services, context), linkedName)) return false;
  if (listFilteredRoles(view).some((role) => !context.roles[role])) return false;
  const eventKinds: string[] = listAvailableEventKinds(
    context,
    resolveGroupField(context, listParameterValues(view, ["by"])[0]),
  );
  if (listParameterValues(view, ["event"]).some((kind) => !eventKinds.includes(kind))) return false;
  const { catalog } = await services.getCollection(collection.id).getState();
  if (catalog.fields.some((field) => !canReadField(viewer, field) && refersToField(view, field)))
    return false;
  if (!context.unscoped) return true;
  for (const id of listParameterValues(view, ENTITY_PARAMETERS))
    if (!(await findEntity(context, id))) return false;
  return true;
}
