import { randomBytes } from "node:crypto";
import { z } from "zod";
import { findUser, userDocuments } from "#lib/auth/users.ts";
import { isAdmin, type Viewer } from "#lib/auth/viewer.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { listReadableCollections } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { findCollection } from "#lib/sources/registry.ts";
import { buildViewPath, type SavedView, savedViewDocuments } from "./saved-view.ts";
import { canReadView, findViewCollection, getViewName } from "./view-access.ts";

type ViewStore = Pick<QueryServices, "metadata">;

const MAX_VIEWS_PER_USER = 200;
const NAME_MESSAGE = "A view's name must have 1 to 100 characters.";
const URL_MESSAGE = "This page's address is too long to save. Remove some filters.";

export const viewSettingsSchema = z.object({
  name: z
    .string()
    .overwrite((name) => name.replace(/[\s\p{Cc}]+/gu, " ").trim())
    .min(1, NAME_MESSAGE)
    .max(100, NAME_MESSAGE),
  isShared: z.boolean(),
});

export const newViewSchema = viewSettingsSchema.extend({
  collection: z.string(),
  page: z
    .string()
    .max(2000, URL_MESSAGE)
    .regex(/^(\/[\w%.~!*'()-]+)*$/, "Only a page of a collection can be saved."),
  query: z.string().max(8000, URL_MESSAGE),
  exportName: z.string().max(100),
  exportParams: z.record(z.string().max(100), z.string().max(2000, URL_MESSAGE)).default({}),
});

export interface ListedView extends Pick<SavedView, "id" | "name" | "isShared" | "exportName"> {
  path: string;
  collection: string;
  /** Undefined if the view has no owner, or the user was removed. */
  ownerEmail?: string;
  canEdit: boolean;
}

/** A view that a command saves, such as the demo's, has no owner. */
function getOwnerId(services: ViewStore, viewer: Viewer): string {
  return findUser(services, viewer.name)?.id ?? "";
}

export async function saveView(
  services: ViewStore,
  viewer: Viewer,
  input: z.input<typeof newViewSchema>,
): Promise<SavedView> {
  const { collection, query: pageQuery, ...settings } = newViewSchema.parse(input);
  const ownerId = getOwnerId(services, viewer);
  const ownViews = services.metadata.list(savedViewDocuments).filter((view) => view.ownerId === ownerId);
  if (ownViews.length >= MAX_VIEWS_PER_USER)
    throw new FieldtrailError(
      "input",
      `You already have ${MAX_VIEWS_PER_USER} saved views. Delete one first.`,
    );
  const query = new URLSearchParams(pageQuery);
  query.delete("page");
  const view = {
    ...settings,
    id: randomBytes(6).toString("hex"),
    ownerId,
    collectionId: findCollection(listReadableCollections(services, viewer), collection).id,
    query: query.toString(),
  };
  await services.metadata.put(savedViewDocuments, view.id, view);
  return view;
}

function canEditView(services: ViewStore, viewer: Viewer, view: SavedView): boolean {
  return view.ownerId === getOwnerId(services, viewer) || (view.isShared && isAdmin(viewer));
}

async function isViewListed(services: QueryServices, viewer: Viewer, view: SavedView): Promise<boolean> {
  return (
    view.ownerId === getOwnerId(services, viewer) || (view.isShared && canReadView(services, viewer, view))
  );
}

/** Lists the viewer's own views, and the team's views that they may read, by name. */
export async function listSavedViews(services: QueryServices, viewer: Viewer): Promise<ListedView[]> {
  const listedViews: ListedView[] = [];
  for (const view of services.metadata.list(savedViewDocuments)) {
    const collection = findViewCollection(services, viewer, view)?.name;
    if (!collection || !(await isViewListed(services, viewer, view))) continue;
    const { id, isShared, exportName } = view;
    listedViews.push({
      id,
      name: getViewName(services, viewer, view),
      isShared,
      exportName,
      collection,
      path: buildViewPath(view, collection),
      ownerEmail: services.metadata.get(userDocuments, view.ownerId)?.email,
      canEdit: canEditView(services, viewer, view),
    });
  }
  return listedViews.sort((a, b) => a.name.localeCompare(b.name));
}

/** Throws "not-found" for a view that is not listed for `viewer`, as for one that does not exist. */
export async function getSavedView(services: QueryServices, viewer: Viewer, id: string): Promise<SavedView> {
  const view = services.metadata.get(savedViewDocuments, id);
  if (view && (await isViewListed(services, viewer, view))) return view;
  throw new FieldtrailError("not-found", "There is no such saved view. Reload the page.");
}

async function requireEditAccess(services: QueryServices, viewer: Viewer, id: string): Promise<void> {
  if (!canEditView(services, viewer, await getSavedView(services, viewer, id)))
    throw new FieldtrailError("forbidden", "A team view can be changed only by its owner or an admin.");
}

export async function updateSavedView(
  services: QueryServices,
  viewer: Viewer,
  id: string,
  input: z.input<typeof viewSettingsSchema>,
): Promise<void> {
  await requireEditAccess(services, viewer, id);
  const settings = viewSettingsSchema.parse(input);
  await services.metadata.update(savedViewDocuments, id, (view) => {
    // A private view without an owner would be deleted.
    const needsOwner = view && !settings.isShared && !services.metadata.get(userDocuments, view.ownerId);
    return view && { ...view, ...settings, ...(needsOwner && { ownerId: getOwnerId(services, viewer) }) };
  });
}

export async function deleteSavedView(services: QueryServices, viewer: Viewer, id: string): Promise<void> {
  await requireEditAccess(services, viewer, id);
  await services.metadata.delete(savedViewDocuments, id);
}
