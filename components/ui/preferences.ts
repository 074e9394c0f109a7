/** Browser preferences. They are stored in cookies so that the server-rendered HTML already reflects them. */
export const PREFERENCES = { theme: "fieldtrail-theme", collection: "fieldtrail-collection" };

export const THEMES = ["system", "light", "dark"] as const;
export type Theme = (typeof THEMES)[number];

export function savePreference(preference: keyof typeof PREFERENCES, value: string): void {
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is unavailable over plain HTTP
  document.cookie = `${PREFERENCES[preference]}=${encodeURIComponent(value)}; Path=/; Max-Age=31536000; SameSite=Lax`;
}

/** The email of the user whose view an admin is previewing. */
export const PREVIEW_COOKIE = "fieldtrail_preview";
