import { isHttpError } from "#lib/connectors/http.ts";
import { type BamboohrApi, isAccessDenied } from "./api.ts";
import { READER_TITLES, READERS, type ReaderName } from "./config.ts";
import { discoverFields } from "./discover.ts";
import { isFieldAvailable, readers } from "./download.ts";
import { fetchAccountMetadata, fetchMetaFields } from "./metadata.ts";
import { buildColumns } from "./policies.ts";

/** Returns the first reader that the key may use. */
export async function selectReader(api: BamboohrApi): Promise<ReaderName> {
  await fetchMetaFields(api);
  let lastError: unknown;
  for (const name of READERS) {
    try {
      await readers[name].fetchFieldMetadata(api);
      await readers[name].checkAccess(api);
      return name;
    } catch (error) {
      // The key was accepted above, so a 401 applies only to this reader.
      if (!isAccessDenied(error) && !isHttpError(error, 401)) throw error;
      lastError = error;
    }
  }
  throw lastError;
}

/** Verifies that the key can list employees with `readerName`, and summarizes the default field policies. */
export async function checkConnection(api: BamboohrApi, readerName: ReaderName): Promise<string> {
  const reader = readers[readerName];
  const fields = discoverFields(await fetchAccountMetadata(api, reader));
  await reader.checkAccess(api);
  const columns = [...buildColumns(fields)].flatMap(([field, column]) =>
    isFieldAvailable(reader, field) ? column : [],
  );
  const countColumns = (policy: string): number =>
    columns.filter((column) => column.policy === policy).length;
  return `The key works, through ${READER_TITLES[readerName]}. Fields to track: ${countColumns("tracked")}. Pending review: ${countColumns("restricted")}. Blocked as sensitive: ${countColumns("blocked")}.`;
}
