/** Rejects rows whose cells are shifted, without storing another column's value as their id. */
import { getDefaultClassification } from "#lib/catalog/classification.ts";
import type { RejectedRow } from "#lib/ingest/batch.ts";
import { buildEntityId, type Cell } from "./records.ts";

const MAX_SHIFT = 20;

function getDigitPattern(cell: Cell | undefined): string {
  return (
    cell
      ?.trim()
      .slice(0, 100)
      .replace(/\d/g, "9")
      .replace(/\p{L}+/gu, "A") ?? ""
  );
}

export class ShiftedRowDetector {
  private readonly names: readonly string[];
  private readonly idIndexes: readonly number[];
  private readonly typicalRows: readonly Cell[][];
  private patterns?: { id: Set<string>; hidden: Set<string> };

  constructor(names: readonly string[], idIndexes: readonly number[], typicalRows: readonly Cell[][]) {
    this.names = names;
    this.idIndexes = idIndexes;
    this.typicalRows = typicalRows;
  }

  /** True if a row with too few cells has a hidden column's value in an id column. */
  isShiftedLeft(cells: readonly Cell[]): boolean {
    return this.idIndexes.some((index) => {
      const pattern = index > 0 ? getDigitPattern(cells[index]) : "";
      return (
        pattern.includes("9") && this.getPatterns().hidden.has(pattern) && !this.getPatterns().id.has(pattern)
      );
    });
  }

  /**
   * The extra or missing separators may precede the id, so every shift gives a candidate. A candidate is stored
   * as the row's id only if it has the pattern of an id and of no hidden column.
   */
  rejectRow(cells: readonly Cell[], line: number): RejectedRow {
    const excess = this.idIndexes.every((index, position) => index === position)
      ? 0
      : cells.length - this.names.length;
    const shifts = Array.from(
      { length: Math.min(MAX_SHIFT, Math.abs(excess)) + 1 },
      (_, shift) => shift * Math.sign(excess),
    );
    const getId = (shift: number): string =>
      buildEntityId(this.idIndexes.map((index) => cells[index + shift]));
    const isSafe = (shift: number): boolean =>
      this.idIndexes.every((index) => {
        const pattern = getDigitPattern(cells[index + shift]);
        return (
          this.getPatterns().id.has(pattern) &&
          !(/9{6}|9-9/.test(pattern) && this.getPatterns().hidden.has(pattern))
        );
      });
    const safeShift = excess === 0 ? 0 : shifts.find(isSafe);
    return {
      id: safeShift === undefined ? "" : getId(safeShift),
      otherIds: shifts.filter((shift) => shift !== safeShift).map(getId),
      line,
      reason: `it has ${cells.length} ${cells.length === 1 ? "cell" : "cells"}, and the header has ${this.names.length}`,
    };
  }

  private getPatterns(): { id: Set<string>; hidden: Set<string> } {
    const listPatterns = (index: number): string[] =>
      this.typicalRows.map((cells) => getDigitPattern(cells[index]));
    const isHidden = (name: string, index: number): boolean =>
      !this.idIndexes.includes(index) && getDefaultClassification({ names: [name] }).policy !== "tracked";
    this.patterns ??= {
      id: new Set(this.idIndexes.flatMap(listPatterns)),
      hidden: new Set(
        this.names.flatMap((name, index) => (isHidden(name, index) ? listPatterns(index) : [])),
      ),
    };
    return this.patterns;
  }
}
