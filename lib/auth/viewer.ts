/** Authorization rules. Every read and action in `lib/` takes a viewer and checks it here. */

import type { Field } from "#lib/catalog/catalog.ts";
import { FieldtrailError } from "#lib/errors.ts";
import {
  type Grants,
  listCategories,
  RESTRICTED_CATEGORIES,
  type RestrictedCategory,
  type RowScope,
} from "./grants.ts";

export interface Viewer {
  /** An email address, or the name of a system component. */
  name: string;
  role: "admin" | "analyst";
  /** The sources an analyst may read. */
  sources: "all" | readonly string[];
  restricted: Grants["restricted"];
  /** Limits an analyst to some entities of the collections that these name. */
  scopes?: readonly RowScope[];
}

function createSystemViewer(name: string): Viewer {
  return { name, role: "admin", sources: "all", restricted: true };
}

/** Anyone who can run commands can read the data directory, so commands act as an admin. */
export const commandLine = createSystemViewer("command line");
export const setupLink = createSystemViewer("setup link");
export const identityProvider = createSystemViewer("identity provider");
export const scheduler = createSystemViewer("schedule");

export function isAdmin(viewer: Viewer): boolean {
  return viewer.role === "admin";
}

export function requireAdmin(viewer: Viewer): void {
  if (!isAdmin(viewer)) throw new FieldtrailError("forbidden", "Only an admin can do that.");
}

type SourceAccess = Omit<Viewer, "name" | "restricted">;

function toSourceName(collection: string): string {
  return collection.replace(/\/.*/, "");
}

/** A row scope narrows "all" to the sources that it names, because the others would show everyone. */
export function listGrantedSources({ role, sources, scopes = [] }: SourceAccess): Viewer["sources"] {
  if (role === "admin") return "all";
  if (sources !== "all" || scopes.length === 0) return sources;
  return [...new Set(scopes.map(({ collection }) => toSourceName(collection)))];
}

export function canReadSource(viewer: SourceAccess, source: string): boolean {
  const sources = listGrantedSources(viewer);
  return sources === "all" || sources.includes(source);
}

/** In a source with a row scope, a collection without one is hidden, because it would show everyone. */
export function canReadCollection(
  viewer: SourceAccess,
  { name, source }: { name: string; source: string },
): boolean {
  const scopedNames = (viewer.role === "admin" ? [] : (viewer.scopes ?? [])).map(
    ({ collection }) => collection,
  );
  return (
    canReadSource(viewer, source) &&
    (scopedNames.includes(name) || !scopedNames.map(toSourceName).includes(source))
  );
}

export function canReadField(
  viewer: Viewer,
  { policy, sensitivity }: Pick<Field, "policy" | "sensitivity">,
): boolean {
  if (policy !== "restricted") return policy === "tracked";
  return listReadableCategories(viewer).includes(getRestrictedCategory({ sensitivity }));
}

/** Returns the grant that a field requires while it is restricted. */
export function getRestrictedCategory({ sensitivity }: Pick<Field, "sensitivity">): RestrictedCategory {
  return RESTRICTED_CATEGORIES.find((category) => category === sensitivity) ?? "other";
}

export function listReadableCategories(viewer: Viewer): RestrictedCategory[] {
  return listCategories(isAdmin(viewer) || viewer.restricted);
}

export function listRowScopes(viewer: Viewer, collection: string): RowScope[] {
  return isAdmin(viewer) ? [] : (viewer.scopes ?? []).filter((scope) => scope.collection === collection);
}
