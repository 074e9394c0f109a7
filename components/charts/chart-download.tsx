"use client";

import { FileImage, ImageDown, Spline } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { getButtonClass } from "#components/ui/button.tsx";
import { Menu, MenuItem } from "#components/ui/menu.tsx";
import { saveFile } from "#components/ui/save-file.ts";
import { buildSvgDocument } from "./svg-document.ts";

const PNG_SCALE = 3;

async function downloadChart(section: Element, format: "svg" | "png"): Promise<void> {
  const { markup, width, height, title } = buildSvgDocument(section);
  const fileName = `${title.replace(/[^\p{L}\p{N}]+/gu, "-")}.${format}`;
  if (format === "svg") return saveFile(fileName, new Blob([markup], { type: "image/svg+xml" }));
  const image = new Image();
  image.src = `data:image/svg+xml,${encodeURIComponent(markup)}`;
  await image.decode();
  const canvas = new OffscreenCanvas(width * PNG_SCALE, height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  saveFile(fileName, await canvas.convertToBlob());
}

/** Downloads the chart or bar list of the enclosing `section`. It is hidden while that has none. */
export function ChartDownload(): ReactNode {
  const anchor = useRef<HTMLSpanElement>(null);
  const saveAs = (format: "svg" | "png"): Promise<void> =>
    downloadChart(anchor.current?.closest("section") as Element, format);
  return (
    <span ref={anchor} className="hidden [section:has([data-chart])_&]:flex print:hidden!">
      <Menu label="Download chart" trigger={<ImageDown />} triggerClass={`${getButtonClass("ghost")} px-2!`}>
        <MenuItem onClick={() => saveAs("png")}>
          <FileImage /> PNG image
        </MenuItem>
        <MenuItem onClick={() => saveAs("svg")}>
          <Spline /> SVG image
        </MenuItem>
      </Menu>
    </span>
  );
}
