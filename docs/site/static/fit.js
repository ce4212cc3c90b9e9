// On a narrow screen nothing is cut off unseen: it is made to fit, or it says that it scrolls.
import { PICTURES, fitPictures } from "./pictures.js";

const SMALLEST_PRINT = 10; // pixels
const SHORT_CODE = 28; // characters, as in theme.py
const PRINT = ".cell-outputs pre, .sample pre, .formula";
const SCROLLERS = "pre, .formula, .picture, .output-html, .cm-scroller";

const article = document.querySelector("article");
const overflows = (node) => node.scrollWidth > node.clientWidth + 1;
const room = (node) => node.clientWidth - 2 * parseFloat(getComputedStyle(node).paddingLeft);

// A table that is too wide becomes a list of its rows, with each value beside its heading.
function stackTables(tables) {
  for (const table of tables) table.classList.remove("stacked");
  for (const table of tables.filter((each) => each.offsetWidth > room(each.parentNode) + 1)) {
    const headings = [...(table.tHead?.rows[0].cells ?? [])].map((cell) => cell.textContent);
    for (const cell of table.querySelectorAll("tbody :is(td, th)")) {
      cell.dataset.heading = headings[cell.cellIndex] ?? "";
      cell.classList.toggle("blank", !cell.textContent.trim() && !cell.querySelector("img, svg, input"));
    }
    table.classList.add("stacked");
  }
}

// Printed columns and formulas cannot wrap, but they can be set a little smaller.
function shrinkPrint(blocks) {
  for (const block of blocks) block.style.fontSize = "";
  const sizes = blocks.filter(overflows).map((block) => {
    const { fontSize, paddingLeft, paddingRight } = getComputedStyle(block);
    const padding = parseFloat(paddingLeft) + parseFloat(paddingRight);
    const share = (block.clientWidth - padding) / (block.scrollWidth - padding);
    return [block, 0.98 * share * parseFloat(fontSize)];
  });
  for (const [block, size] of sizes) {
    if (size >= SMALLEST_PRINT) block.style.fontSize = `${size}px`;
  }
}

// What still scrolls gets a sign, and can be reached from the keyboard.
function markScrollers(nodes) {
  const marked = nodes.filter((node) => node.classList.contains("scrolls"));
  for (const node of marked) node.classList.remove("scrolls"); // the sign itself changes the measure
  const wide = nodes.filter(overflows);
  for (const node of wide) node.classList.add("scrolls");
  for (const node of new Set([...marked, ...wide])) {
    if (node.closest(".cell-source")) continue; // code takes the keyboard already
    if (wide.includes(node)) node.tabIndex = 0;
    else node.removeAttribute("tabindex");
  }
}

// A phone would make a word of 1e5, and a capital of the x in a formula.
function leaveAsTyped(box) {
  box.setAttribute("autocapitalize", "off");
  box.setAttribute("autocorrect", "off");
}

// Long code has a box of its own to wrap in. Short code needs none, and so keeps its full stop.
function keepWhole(code) {
  code.classList.toggle("unbroken", code.textContent.length <= SHORT_CODE);
}

function fit(places) {
  const all = (selector) => places.flatMap((place) => [
    ...(place.matches(selector) ? [place] : []),
    ...place.querySelectorAll(selector),
  ]);
  for (const box of all("input[type=text]")) leaveAsTyped(box);
  for (const code of all(":is(.fp-card, .sample) code")) keepWhole(code);
  fitPictures(all(PICTURES));
  stackTables(all("table"));
  shrinkPrint(all(PRINT));
  markScrollers(all(`${SCROLLERS}, .scrolls`));
}

let fittedWidth;
function fitPage() {
  fittedWidth = innerWidth;
  fit([article]);
}

// Whatever Python draws is fitted before it is painted.
new MutationObserver((changes) => {
  const places = new Set(changes.map(({ target }) => target.closest(".cm-editor, table") ?? target));
  fit([...places].filter((place) => place.isConnected && place.firstElementChild));
}).observe(article, { childList: true, subtree: true });

document.addEventListener("toggle", ({ target }) => article.contains(target) && fit([target]), true);
// A phone's address bar changes the height as the reader scrolls.
addEventListener("resize", () => innerWidth === fittedWidth || fitPage());
// Still pictures are told the theme.
new MutationObserver(fitPage).observe(document.documentElement, { attributeFilter: ["data-theme"] });
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", fitPage);
// Paper is wide and white, so it takes the still pictures as they were drawn.
addEventListener("beforeprint", () => {
  for (const picture of article.querySelectorAll(PICTURES)) picture.removeAttribute("srcset");
});
addEventListener("afterprint", fitPage);

fitPage();
// A face that is still on its way will change the widths.
if (document.fonts.status === "loading") await document.fonts.ready.then(fitPage);
// Fitting moves the section that a link or a search led to. A return keeps its own place.
if (performance.getEntriesByType("navigation")[0].type === "navigate") {
  document.querySelector(":target")?.scrollIntoView();
}
