import { z } from "zod";
import { writeAuditEntry } from "#lib/audit/entries.ts";
import { requireAdmin, type Viewer } from "#lib/auth/viewer.ts";
import { FieldtrailError } from "#lib/errors.ts";
import { resolveSideFields } from "#lib/queries/links/open-links.ts";
import { getManagedCollection, openQueryContext } from "#lib/queries/query-context.ts";
import type { QueryServices } from "#lib/queries/services.ts";
import { getLinkKey, type LinkSide, linkDocuments, linkSideSchema } from "./links.ts";

const sideInputSchema = linkSideSchema.extend({ collection: z.string() });
export const linkInputSchema = z.object({ own: sideInputSchema, other: sideInputSchema });
export type LinkInput = z.infer<typeof linkInputSchema>;

async function resolveSide(
  services: QueryServices,
  viewer: Viewer,
  { collection, ...side }: LinkInput["own"],
): Promise<LinkSide> {
  const { id, name } = getManagedCollection(services, viewer, collection);
  const { canMatch, comparedFields } = await resolveSideFields(
    services,
    await openQueryContext(services, viewer, name),
    side,
  );
  if (!canMatch || comparedFields.includes(undefined))
    throw new FieldtrailError("input", `Choose a field of ${name} for each pair, or none on both sides.`);
  return { ...side, collectionId: id };
}

/** Creates or replaces the link between two collections. */
export async function setLink(services: QueryServices, viewer: Viewer, input: LinkInput): Promise<void> {
  requireAdmin(viewer);
  const [own, other] = [
    await resolveSide(services, viewer, input.own),
    await resolveSide(services, viewer, input.other),
  ];
  if (own.collectionId === other.collectionId)
    throw new FieldtrailError("input", "Choose two different sources.");
  if (own.comparedFields.length !== other.comparedFields.length)
    throw new FieldtrailError("input", "Choose both fields of each pair.");
  await services.metadata.put(linkDocuments, getLinkKey(own.collectionId, other.collectionId), [own, other]);
  const detail = `set the link to ${input.other.collection}`;
  await writeAuditEntry(services, viewer, { action: "setting", target: input.own.collection, detail });
}

export async function removeLink(
  services: QueryServices,
  viewer: Viewer,
  name: string,
  otherName: string,
): Promise<void> {
  const getId = (collection: string): number => getManagedCollection(services, viewer, collection).id;
  await services.metadata.delete(linkDocuments, getLinkKey(getId(name), getId(otherName)));
  await writeAuditEntry(services, viewer, {
    action: "setting",
    target: name,
    detail: `removed the link to ${otherName}`,
  });
}
