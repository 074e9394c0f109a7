/** The findings that users have dismissed. A dismissal holds no id and no value, only keys and a keyed hash. */
import { z } from "zod";
import type { DocumentKind } from "#lib/storage/metadata-store.ts";
import type { StorageServices } from "#lib/storage/services.ts";
import { CHECKS } from "./finding.ts";

const dismissalSchema = z.object({
  findingId: z.string(),
  check: z.enum(CHECKS),
  entities: z.array(z.int()),
  fields: z.array(z.int()),
  by: z.string(),
  at: z.int(),
});
export type Dismissal = z.infer<typeof dismissalSchema>;

/** By collection id. */
const dismissalDocuments: DocumentKind<Dismissal[]> = {
  name: "dismissals",
  schema: z.array(dismissalSchema),
};

type Services = Pick<StorageServices, "metadata">;

export function listDismissals(services: Services, collection: number): Dismissal[] {
  return services.metadata.get(dismissalDocuments, `${collection}`) ?? [];
}

export function updateDismissals(
  services: Services,
  collection: number,
  change: (dismissals: Dismissal[]) => Dismissal[],
): Promise<void> {
  return services.metadata.update(dismissalDocuments, `${collection}`, (stored = []) => {
    const dismissals = change(stored);
    return dismissals.length > 0 ? dismissals : undefined;
  });
}

/** Deletes the dismissals that involve an erased entity, whose key can be reused, or a purged field. */
export function eraseDismissals(
  services: Services,
  collection: number,
  targets: { entities: number[]; fields: number[] },
): Promise<void> {
  const erasedEntities = new Set(targets.entities);
  return updateDismissals(services, collection, (dismissals) =>
    dismissals.filter(
      ({ entities, fields }) =>
        !entities.some((key) => erasedEntities.has(key)) && !fields.some((id) => targets.fields.includes(id)),
    ),
  );
}
