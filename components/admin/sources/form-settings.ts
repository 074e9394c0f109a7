import type { SettingDetails } from "#lib/connectors/manifest.ts";

export const getCheckboxName = (setting: string, value: string): string => `${setting}.${value}`;

/**
 * Extracts the values of `settings` from a submitted form. A setting without an input, such as a host or a path,
 * is never read, even if the request contains it.
 */
export function readFormSettings(
  settings: readonly SettingDetails[],
  form: Readonly<Record<string, string>>,
): Record<string, unknown> {
  const values: Record<string, unknown> = {};
  for (const { name, input, list } of settings) {
    if (!input) continue;
    const text = form[name]?.trim() ?? "";
    const checkedValues = Object.keys(input.checkboxes?.labels ?? {}).filter(
      (value) => getCheckboxName(name, value) in form,
    );
    values[name] = list
      ? [...checkedValues, ...text.split(/[,;]/).flatMap((item) => item.trim() || [])]
      : text || undefined;
  }
  return values;
}
