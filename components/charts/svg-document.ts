/** Converts a rendered chart or bar list to a standalone SVG document, in the browser. */

const SVG_NAMESPACE = "http://www.w3.org/2000/svg";
const COPIED_STYLES = ["display", "fill", "stroke", "font-size", "font-weight"];
const MARGIN = 20;
const CAPTION_HEIGHT = 18;
const BAR_LIST_WIDTH = 560;
const BAR_HEIGHT = 28;
const FONT_FAMILY = "Inter, Helvetica, Arial, sans-serif";

function createElement(
  name: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): Element {
  const element = document.createElementNS(SVG_NAMESPACE, name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, String(value));
  element.append(...children);
  return element;
}

/** Copies `source` with its computed styles as attributes, so that it needs no style sheet, and without links. */
function copyWithStyles(source: Element): Element {
  const style = getComputedStyle(source);
  const isLink = source.localName === "a";
  const attributes = isLink ? [] : [...source.attributes].filter(({ name }) => name !== "class");
  return createElement(
    isLink ? "g" : source.localName,
    Object.fromEntries([
      ...attributes.map(({ name, value }) => [name, value]),
      ...COPIED_STYLES.map((name) => [name, toPortableStyle(style.getPropertyValue(name))]),
    ]),
    ...[...source.childNodes].flatMap((child) =>
      child instanceof Element ? copyWithStyles(child) : child instanceof Text ? child.data : [],
    ),
  );
}

/** Browsers compute translucent colours as `oklab(…)`, which office programs cannot read. Converts them to RGB. */
function toPortableStyle(value: string): string {
  const context =
    value.startsWith("oklab") && new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  if (!context) return value;
  context.fillStyle = value;
  context.fillRect(0, 0, 1, 1);
  const [red, green, blue, alpha = 0] = context.getImageData(0, 0, 1, 1).data;
  return `rgba(${red}, ${green}, ${blue}, ${(alpha / 255).toFixed(2)})`;
}

interface Drawing {
  element: Element;
  width: number;
  height: number;
}

function createText(
  text: string,
  styleSource: Element,
  attributes: Record<string, string | number>,
): Element {
  const { color, fontSize, fontWeight } = getComputedStyle(styleSource);
  return createElement(
    "text",
    { fill: color, "font-size": fontSize, "font-weight": fontWeight, ...attributes },
    text,
  );
}

function copyChart(chart: Element): Drawing {
  const plot = chart.getBoundingClientRect();
  const axisWidth = plot.left - (chart.closest("figure") as Element).getBoundingClientRect().left;
  const element = copyWithStyles(chart);
  for (const [key, value] of Object.entries({ x: axisWidth, width: plot.width, overflow: "visible" }))
    element.setAttribute(key, String(value));
  return { element, width: axisWidth + plot.width, height: plot.height };
}

/** Draws all items of a `BarList`, including those that are scrolled out of view. */
function drawBarList(list: Element): Drawing {
  const rows = [...list.querySelectorAll("a")].map((link, index) => {
    const [bar, count] = [link.firstElementChild as HTMLElement, link.lastElementChild as HTMLElement];
    const { color, backgroundImage } = getComputedStyle(bar);
    const label = [...bar.querySelectorAll("bdi, span:not(.sr-only, bdi *)")].map((part) => part.textContent);
    const fill = /rgba?\(.*?\)/.exec(backgroundImage)?.[0] ?? color;
    const y = BAR_HEIGHT / 2 + 4;
    return createElement(
      "g",
      { transform: `translate(0 ${index * (BAR_HEIGHT + 2)})` },
      // A nested `svg` clips a long label.
      createElement(
        "svg",
        { width: BAR_LIST_WIDTH - count.offsetWidth - 12, height: BAR_HEIGHT },
        createElement("rect", {
          width: `${Number.parseFloat(bar.style.backgroundSize)}%`,
          height: BAR_HEIGHT,
          rx: 4,
          fill,
        }),
        createText(label.join("\u2002"), bar, { x: 8, y }),
      ),
      createText(count.textContent, count, { x: BAR_LIST_WIDTH, y, "text-anchor": "end" }),
    );
  });
  return {
    element: createElement("g", {}, ...rows),
    width: BAR_LIST_WIDTH,
    height: rows.length * (BAR_HEIGHT + 2),
  };
}

function measureText(text: string, styleSource: Element): number {
  const { fontSize, fontWeight } = getComputedStyle(styleSource);
  const context = new OffscreenCanvas(1, 1).getContext("2d") as OffscreenCanvasRenderingContext2D;
  context.font = `${fontWeight} ${fontSize} ${FONT_FAMILY}`;
  return context.measureText(text).width;
}

/** Draws the chart in `section` under the section's heading and description, or else under the chart's own label. */
export function buildSvgDocument(section: Element): {
  markup: string;
  width: number;
  height: number;
  title: string;
} {
  const chart = section.querySelector("[data-chart]") as Element;
  const drawing = chart instanceof SVGElement ? copyChart(chart) : drawBarList(chart);
  const heading = section.querySelector("h2");
  const title = heading?.textContent ?? (chart.closest("[aria-label]")?.ariaLabel as string);
  const captions: [string, Element][] = [[title, heading ?? section]];
  const description = heading?.nextElementSibling;
  if (description) captions.push([description.textContent, description]);
  const top = MARGIN + captions.length * CAPTION_HEIGHT + 8;
  const width = Math.ceil(
    Math.max(drawing.width, ...captions.map((caption) => measureText(...caption))) + 2 * MARGIN,
  );
  const height = top + drawing.height + MARGIN;
  const background = chart.closest(".bg-surface") ?? document.body;
  const root = createElement(
    "svg",
    { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT_FAMILY },
    createElement("rect", { width, height, fill: getComputedStyle(background).backgroundColor }),
    ...captions.map((caption, line) =>
      createText(...caption, { x: MARGIN, y: MARGIN + 12 + line * CAPTION_HEIGHT }),
    ),
    createElement("g", { transform: `translate(${MARGIN} ${top})` }, drawing.element),
  );
  return { markup: new XMLSerializer().serializeToString(root), width, height, title };
}
