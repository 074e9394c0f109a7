import { cookies } from "next/headers";
import { PREFERENCES, THEMES, type Theme } from "#components/ui/preferences.ts";
import type { CollectionRecord } from "#lib/sources/registry.ts";

export async function getPreferredTheme(): Promise<Theme> {
  const storedTheme = (await cookies()).get(PREFERENCES.theme)?.value;
  return THEMES.find((theme) => theme === storedTheme) ?? "system";
}

/** Returns the collection that this browser opened last, or else the first one with employees. */
export async function getPreferredCollection(
  collections: readonly CollectionRecord[],
): Promise<CollectionRecord | undefined> {
  const last = (await cookies()).get(PREFERENCES.collection)?.value;
  return (
    collections.find(({ id }) => String(id) === last) ??
    collections.find(({ isStaff }) => isStaff) ??
    collections[0]
  );
}
