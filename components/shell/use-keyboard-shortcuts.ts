import { useEffect } from "react";

const STEPS: Record<string, number> = { j: 1, k: -1, ArrowDown: 1, ArrowUp: -1 };
const SEQUENCE_TIMEOUT_MS = 1500;

/**
 * Focuses the first link or button of the next or previous row. The arrow keys still scroll the page if no
 * row has the focus.
 */
function moveRowFocus(key: string, from: Element): boolean {
  const step = STEPS[key];
  const row = from.closest("[data-row]");
  if (!step || (key.startsWith("Arrow") && !row && !from.matches("[type=search]"))) return false;
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row]")].filter((other) =>
    other.checkVisibility(),
  );
  const next = rows[row ? rows.indexOf(row as HTMLElement) + step : 0];
  (next?.querySelector<HTMLElement>("a, button, summary") ?? next)?.focus();
  return rows.length > 0;
}

/** Focuses and clicks the control whose `data-key` equals `keys`. Returns whether one exists. */
function activateShortcut(keys: string): boolean {
  const control = document.querySelector<HTMLElement>(`[data-key="${CSS.escape(keys)}"]`);
  if (control instanceof HTMLInputElement) control.select();
  control?.focus();
  control?.click();
  return control !== null;
}

/** Handles keyboard shortcuts. A control registers with `data-key`, and a list row with `data-row`. */
export function useKeyboardShortcuts(): void {
  useEffect(() => {
    let prefixPressedAt = Number.NEGATIVE_INFINITY;
    const onKeyDown = (event: KeyboardEvent): void => {
      const { key, timeStamp } = event;
      const target = event.target as Element;
      // AltGr, which some keyboard layouts need for brackets, is reported as Ctrl+Alt.
      const modified = event.metaKey || (event.ctrlKey && !event.altKey);
      if (event.defaultPrevented || modified || target.closest("[role=dialog], [role=menu]")) return;
      // The browser clears a search input on the first Escape. Leaving the filter makes the other keys work again.
      const isClearing = target.matches("[type=search]:not(:placeholder-shown)");
      if (key === "Escape" && target.matches('input[data-key="/"], select[data-key="/"]') && !isClearing)
        (target as HTMLElement).blur();
      const leavesSearch = key === "ArrowDown" && target.matches("[type=search]");
      if (target.matches("input:not([type=checkbox]), select, textarea") && !leavesSearch) return;
      const keys = timeStamp - prefixPressedAt < SEQUENCE_TIMEOUT_MS ? `g ${key}` : key;
      prefixPressedAt = key === "g" ? timeStamp : Number.NEGATIVE_INFINITY;
      if (activateShortcut(keys) || moveRowFocus(key, target)) event.preventDefault();
    };
    document.addEventListener("keydown", onKeyDown);
    return () => document.removeEventListener("keydown", onKeyDown);
  }, []);
}
