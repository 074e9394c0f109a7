import type { ComponentType, ReactNode } from "react";

/** A client component with its props. */
interface ComponentCell {
  component: ComponentType<object>;
}

export type Cell = ReactNode | ComponentCell;

/**
 * Returns a cell that renders the client component `component`. Prefer it to JSX in a table of many rows: React
 * streams each element of a large payload as a separate chunk, which takes several times as long as plain data.
 * All of `props` is sent to the browser.
 */
export function createCell<Props extends object>(
  component: ComponentType<Props>,
  props: NoInfer<Props>,
): ComponentCell {
  return { component: component as ComponentType<object>, ...props };
}

export function renderCell(cell: Cell): ReactNode {
  if (typeof cell !== "object" || cell === null || !("component" in cell)) return cell;
  const { component: Component, ...props } = cell;
  return <Component {...props} />;
}
