import type { MouseEvent } from "react";

const MIDDLE_BUTTON = 1;

/**
 * Handles `click` and `auxclick` on a row like a click on its first link, and stores the row's index in the
 * current history entry for `restoreOpenedRow`.
 */
export function openRow(event: MouseEvent<HTMLTableRowElement>): void {
  const { currentTarget: row, button, ctrlKey, metaKey } = event;
  const target = event.target as Element;
  // React also bubbles events from a cell's popup, which is outside the row in the DOM.
  if (button > MIDDLE_BUTTON || !row.contains(target)) return;
  if (target.closest("a")) history.replaceState({ ...history.state, openedRowIndex: row.rowIndex }, "");
  const link = row.querySelector("a");
  if (!link || target.closest("a, button, details, input") || getSelection()?.toString()) return;
  if (button === MIDDLE_BUTTON || ctrlKey || metaKey) window.open(link.href, "_blank", "noopener");
  else link.click();
}

/** After Back, focuses the row that was opened. Browsers restore the page's scroll position, but not a table's. */
export function restoreOpenedRow(table?: HTMLTableElement | null): void {
  table?.rows[history.state?.openedRowIndex]?.querySelector("a")?.focus();
}
