import { z } from "zod";
import { isHttpError } from "#lib/connectors/http.ts";
import { API_VERSION, type HubspotApi } from "./api.ts";
import { idSchema, pagingSchema, type Revision } from "./records.ts";

const pageSchema = z.object({
  results: z.array(
    z.object({
      id: idSchema,
      userId: idSchema.nullish(),
      userIdIncludingInactive: idSchema.nullish(),
      email: z.string().nullish(),
      firstName: z.string().nullish(),
      lastName: z.string().nullish(),
    }),
  ),
  paging: pagingSchema,
});

/** The account's users. An owner property holds an owner id; a history revision holds a user id. */
export interface Owners {
  byOwnerId: Record<string, string>;
  byUserId: Map<string, string>;
  /** The token lacks the owners scope. */
  isForbidden: boolean;
}

export async function fetchOwners(api: HubspotApi): Promise<Owners> {
  const owners: Owners = { byOwnerId: {}, byUserId: new Map(), isForbidden: false };
  try {
    for (const archived of [false, true]) {
      let after: string | undefined;
      do {
        const page = await api.requestPath(`/crm/owners/${API_VERSION}`, pageSchema, {
          query: { limit: 500, archived, after },
        });
        for (const { id, userId, userIdIncludingInactive, email, firstName, lastName } of page.results) {
          const name = `${firstName ?? ""} ${lastName ?? ""}`.trim() || email;
          const user = userId ?? userIdIncludingInactive;
          if (name) owners.byOwnerId[id] = name;
          if (name && user) owners.byUserId.set(user, name);
        }
        after = page.paging?.next?.after;
      } while (after);
    }
  } catch (error) {
    if (!isHttpError(error, 400, 403, 404)) throw error;
    owners.isForbidden = true;
  }
  return owners;
}

/** Returns the name of the user who made `revision`, or its source type if no user did. */
export function getRevisionAuthor(revision: Revision, { byUserId }: Owners): string {
  const { updatedByUserId, sourceId, sourceLabel, sourceType } = revision;
  const user = updatedByUserId ?? (sourceId && /^userId:(\d+)$/.exec(sourceId)?.[1]);
  if (user) return byUserId.get(String(user)) ?? `User ${user}`;
  return String(sourceLabel || sourceType || "");
}
