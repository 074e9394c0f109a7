/** The parameters of sql/filters/value-search.sql. */
import { z } from "zod";
import { normalizeSearchText } from "#lib/search-text.ts";
import { findValuesByLabel, type LabelledField } from "./value-labels.ts";

export const valueSearchParams = z.object({ searchText: z.string(), labelledValues: z.array(z.string()) });

export function buildValueSearchParams(
  text: string,
  field: LabelledField = {},
): z.infer<typeof valueSearchParams> {
  return { searchText: normalizeSearchText(text), labelledValues: findValuesByLabel(field, text) };
}
