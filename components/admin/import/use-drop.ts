import { useEffect, useEffectEvent, useState } from "react";
import { isImportableFileName } from "#lib/connectors/importable-files.ts";

interface DroppedFiles {
  files: File[];
  /** The names of directory entries that were skipped. */
  skippedNames: string[];
}

async function listDirectoryEntries(directory: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = directory.createReader();
  const allEntries: FileSystemEntry[] = [];
  // `readEntries` returns at most 100 entries per call.
  for (;;) {
    const entries = await new Promise<FileSystemEntry[]>((resolve) =>
      reader.readEntries(resolve, () => resolve([])),
    );
    if (entries.length === 0) return allEntries;
    allEntries.push(...entries);
  }
}

/** Returns the dropped file, or the importable files directly inside a dropped directory. */
async function readDroppedItem(item: DataTransferItem): Promise<DroppedFiles> {
  const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
  if (!entry?.isDirectory) return { files: file ? [file] : [], skippedNames: [] };
  const entries = (await listDirectoryEntries(entry as FileSystemDirectoryEntry)).filter(
    ({ name }) => !/^[.~]/.test(name),
  );
  const dropped: DroppedFiles = { files: [], skippedNames: entries.length === 0 ? [entry.name] : [] };
  for (const child of entries) {
    const file =
      child.isFile &&
      isImportableFileName(child.name) &&
      (await new Promise<File | false>((resolve) =>
        (child as FileSystemFileEntry).file(resolve, () => resolve(false)),
      ));
    if (file) dropped.files.push(file);
    else dropped.skippedNames.push(child.name);
  }
  return dropped;
}

/**
 * Handles drops on the whole window, because a browser navigates to a file that is dropped outside a drop
 * target.
 */
export function useDrop(onFiles: (files: File[]) => void): { isOver: boolean; skippedNames: string[] } {
  const [isOver, setIsOver] = useState(false);
  const [skippedNames, setSkippedNames] = useState<string[]>([]);
  const acceptDrop = useEffectEvent((dropped: DroppedFiles[]) => {
    setSkippedNames(dropped.flatMap((result) => result.skippedNames).sort());
    onFiles(dropped.flatMap((result) => result.files));
  });

  useEffect(() => {
    const controller = new AbortController();
    const handleDragEvent = async (event: DragEvent): Promise<void> => {
      if (!event.dataTransfer?.types.includes("Files")) return;
      event.preventDefault();
      setIsOver(event.type === "dragover");
      if (event.type === "drop")
        acceptDrop(await Promise.all([...event.dataTransfer.items].map(readDroppedItem)));
    };
    for (const type of ["dragover", "dragleave", "drop"] as const)
      window.addEventListener(type, handleDragEvent, { signal: controller.signal });
    return () => controller.abort();
  }, []);

  return { isOver, skippedNames };
}
