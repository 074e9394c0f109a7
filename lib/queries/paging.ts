export const PAGE_SIZE = 50;

/** A page number above the page count selects the last page. */
export function clampPage(
  page: number,
  total: number,
  size: number = PAGE_SIZE,
): { page: number; offset: number } {
  const clampedPage = Math.max(1, Math.min(page, Math.ceil(total / size)));
  return { page: clampedPage, offset: (clampedPage - 1) * size };
}

/** Returns the groups that overlap a page of rows, each with its row counts before the page and on it. */
export function findGroupsOnPage<Group>(
  groups: readonly Group[],
  getSize: (group: Group) => number,
  offset: number,
): { group: Group; skip: number; take: number }[] {
  const overlappingGroups = [];
  let start = 0;
  for (const group of groups) {
    const skip = Math.max(0, offset - start);
    const take = Math.min(getSize(group), offset + PAGE_SIZE - start) - skip;
    if (take > 0) overlappingGroups.push({ group, skip, take });
    start += getSize(group);
  }
  return overlappingGroups;
}
