"use client";

import { ChevronLeft, ChevronRight } from "lucide-react";
import { type ReactNode, useEffect, useRef } from "react";
import { Button } from "#components/ui/button.tsx";
import { formatCount, formatQuantity, type Noun } from "#components/ui/format.ts";
import { parseAsPage } from "#components/ui/url-params.ts";
import { useUrlState } from "#components/ui/url-state.tsx";

interface Props {
  /** The current page number, starting at 1. */
  page: number;
  pageSize: number;
  total: number;
  noun: Noun;
  /** The URL parameter, for a second list on a page. Only the main list has keyboard shortcuts. */
  param?: string;
}

/** Must be the last child of the paged list: when `page` changes, it scrolls its parent into view. */
export function Pager({ page, pageSize, total, noun, param = "page" }: Props): ReactNode {
  const [values, setUrl] = useUrlState({ page: parseAsPage, [param]: parseAsPage });
  const goToPage = (next: number): void => setUrl({ page: values.page, [param]: next });
  const isMain = param === "page";
  const containerRef = useRef<HTMLDivElement>(null);
  const previousPage = useRef(page);
  useEffect(() => {
    const list = containerRef.current?.parentElement;
    if (previousPage.current !== page && list && list.getBoundingClientRect().top < 0) list.scrollIntoView();
    previousPage.current = page;
  }, [page]);
  const pageCount = Math.ceil(total / pageSize);
  if (total === 0) return null;
  const range = `${formatCount((page - 1) * pageSize + 1)}–${formatCount(Math.min(total, page * pageSize))} of `;
  return (
    <div
      ref={containerRef}
      className="flex min-h-11 items-center justify-between gap-2 border-t px-3 text-muted tabular-nums"
    >
      <p role="status">
        {pageCount > 1 && page <= pageCount && range}
        {formatQuantity(total, noun)}
      </p>
      {(pageCount > 1 || page > 1) && (
        // `aria-disabled` is used because a `disabled` button would lose the focus on the last page.
        <div className="flex items-center gap-1 print:hidden">
          <span className="mr-1 max-sm:hidden">
            Page {formatCount(page)} of {formatCount(pageCount)}
          </span>
          <Button
            tone="ghost"
            aria-label="Previous page"
            data-key={isMain ? "[" : undefined}
            aria-disabled={page <= 1}
            onClick={() => page > 1 && goToPage(Math.min(page - 1, pageCount))}
          >
            <ChevronLeft />
          </Button>
          <Button
            tone="ghost"
            aria-label="Next page"
            data-key={isMain ? "]" : undefined}
            aria-disabled={page >= pageCount}
            onClick={() => page < pageCount && goToPage(page + 1)}
          >
            <ChevronRight />
          </Button>
        </div>
      )}
    </div>
  );
}
