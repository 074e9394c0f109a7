import { Upload } from "lucide-react";
import { type ReactNode, useEffect, useEffectEvent, useRef } from "react";
import { Callout } from "#components/ui/callout.tsx";
import { formatQuotedList } from "#lib/errors.ts";
import { useDrop } from "./use-drop.ts";

export function DropZone({
  compact,
  onFiles,
}: {
  compact: boolean;
  onFiles(files: File[]): void;
}): ReactNode {
  const { isOver, skippedNames } = useDrop(onFiles);
  const inputRef = useRef<HTMLInputElement>(null);
  const readInputFiles = (input: HTMLInputElement | null): void => {
    if (!input?.files?.length) return;
    onFiles([...input.files]);
    input.value = "";
  };
  // Before hydration no handler runs, but the input covers the zone, so it holds the files chosen or dropped.
  const readInitialFiles = useEffectEvent(() => readInputFiles(inputRef.current));
  useEffect(() => readInitialFiles(), []);
  return (
    <>
      <label
        data-over={isOver || undefined}
        className={`relative grid cursor-pointer justify-items-center gap-1 rounded-lg border border-line-strong border-dashed bg-surface px-4 text-center outline-accent hover:bg-raised has-focus-visible:outline-2 data-over:border-accent data-over:bg-accent-soft ${compact ? "py-3" : "py-16"}`}
      >
        {!compact && <Upload aria-hidden className="mb-1 size-6 text-muted" />}
        <span className="font-medium">
          Drop {compact && "more "}files or a folder here, or <span className="link">choose files</span>
        </span>
        {!compact && (
          <span className="text-muted">CSV, spreadsheets or JSON, zipped or not, up to 2 GB each</span>
        )}
        <input
          type="file"
          multiple
          ref={inputRef}
          title=""
          className="absolute inset-0 size-full cursor-pointer opacity-0"
          onChange={({ currentTarget }) => readInputFiles(currentTarget)}
        />
      </label>
      {skippedNames.length > 0 && (
        <Callout tone="warn">
          Skipped: {formatQuotedList(skippedNames)}. Only the exports directly inside a folder are imported.
        </Callout>
      )}
    </>
  );
}
