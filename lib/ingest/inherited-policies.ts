/** Gives a renamed column the stricter policy of its two names, so that a rename never widens access. */
import type { Field } from "#lib/catalog/catalog.ts";
import type { CatalogDraft } from "#lib/catalog/catalog-draft.ts";
import { type Classification, getClassification, isStricter } from "#lib/catalog/classification.ts";
import { findInheritedClassifications } from "#lib/catalog/renamed-columns.ts";
import type { Write } from "#lib/storage/collection.ts";
import { applyCommit, type CollectionState, type CommitEvent } from "#lib/storage/state.ts";
import { findRenames } from "./renames.ts";
import type { Notice } from "./result.ts";

function inheritPolicy(
  draft: CatalogDraft,
  { id }: Field,
  source: Field,
  classification: Classification,
): Notice[] {
  const field = draft.fields[id - 1] as Field;
  const previous = getClassification(field);
  draft.restrictField(field, classification);
  if (classification.pending || !isStricter(getClassification(field), previous)) return [];
  const message = `"${field.name}" seems to be "${source.name}" under another name, so it is ${classification.policy} too. An admin can change this on the Fields page, or with \`field set\`.`;
  return [{ code: "inherited-policy", message }];
}

/** Compares the batch's header with those of the adjacent imports. Call it before any row is stored. */
export function inheritPoliciesByHeader(
  draft: CatalogDraft,
  { catalog, snapshots, datedFiles }: CollectionState,
  at: number,
): Notice[] {
  const layout = draft.buildLayout(false);
  if (!layout.header) return [];
  const neighbors = [
    snapshots.findLast((snapshot) => snapshot.at <= at),
    snapshots.find((snapshot) => snapshot.at > at),
    datedFiles.at(-1),
  ];
  return neighbors.flatMap((neighbor) => {
    const neighborLayout = neighbor && catalog.layouts[neighbor.layout];
    const inherited = neighborLayout
      ? findInheritedClassifications(draft.fields, layout, neighborLayout)
      : [];
    return inherited.flatMap(({ field, source, classification }) =>
      inheritPolicy(draft, field, source, classification),
    );
  });
}

/** Compares the values of a snapshot with those of its neighbors. Call it before the snapshot is committed. */
export async function inheritPoliciesByValue(
  write: Write,
  draft: CatalogDraft,
  event: Extract<CommitEvent, { type: "snapshot" }>,
  open: boolean,
): Promise<Notice[]> {
  const catalog = draft.buildCatalog();
  const layouts = [...catalog.layouts, draft.buildLayout(open)];
  const commit = {
    id: write.id,
    run: 0,
    catalog: { ...catalog, layouts },
    event: { ...event, layout: layouts.length - 1 },
  };
  const renames = await findRenames(write.db, write.scope, applyCommit(write.state, commit), [event.at]);
  return renames.flatMap(({ from, into }) =>
    (
      [
        [from, into],
        [into, from],
      ] as const
    ).flatMap(([field, source]) =>
      // A pending name says nothing about the values, so a recognized name does not inherit that state.
      !source.pending && isStricter(getClassification(source), getClassification(field))
        ? inheritPolicy(draft, field, source, getClassification(source))
        : [],
    ),
  );
}
