/** Keeps the restricted and blocked policies of a removed collection, for a later collection with its name. */
import { z } from "zod";
import { type Policy, policySchema } from "#lib/catalog/catalog.ts";
import { getClassification } from "#lib/catalog/classification.ts";
import type { DocumentKind } from "#lib/storage/metadata-store.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import type { CollectionRecord } from "./registry.ts";

/** Policies by field key, under the collection's name. */
const retainedPolicyDocuments: DocumentKind<[string, Policy][]> = {
  name: "retained-policies",
  schema: z.array(z.tuple([z.string(), policySchema])),
};

export function getRetainedPolicies(
  services: Pick<StorageServices, "metadata">,
  name: string,
): Map<string, Policy> {
  return new Map(services.metadata.get(retainedPolicyDocuments, name));
}

export async function retainPolicies(
  services: Pick<StorageServices, "getCollection" | "metadata">,
  { id, name }: CollectionRecord,
): Promise<void> {
  const { catalog } = await services.getCollection(id).getState();
  const policies = getRetainedPolicies(services, name);
  const previousCount = policies.size;
  for (const field of catalog.fields) {
    const { policy, pending } = getClassification(field);
    // A policy that follows from the field's name or values is detected again, but one from a rename is not.
    if ((policy === "restricted" && !pending) || policy === "blocked") policies.set(field.key, policy);
    else policies.delete(field.key);
  }
  if (policies.size + previousCount > 0)
    await services.metadata.put(retainedPolicyDocuments, name, [...policies]);
}
