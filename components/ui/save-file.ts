/** Saves `content` to the browser's download directory as `fileName`. */
export function saveFile(fileName: string, content: Blob): void {
  const link = document.createElement("a");
  link.download = fileName;
  link.href = URL.createObjectURL(content);
  link.click();
  URL.revokeObjectURL(link.href);
}
