// Keeps a workbench and the page's address in step. Python writes the links, and reads them.
import { button, element, PAGE, SITE } from "./site.js";

const ADDRESS = [0, 2]; // where a workbench has its hidden panel of links
const PAUSE = 400; // milliseconds between changes of the address; Safari refuses more frequent ones
const AFTER_PAINT = 50; // a change of address keeps the browser busy, so the picture goes first

const opening = (text) => [ADDRESS, { view: "address", serial: 0, event: { blank: 0, text } }];
const hasLink = () => location.hash.includes("="); // and not the name of a section

export function followAddress(notebook, cell) {
  const { root } = cell.outputs;
  const links = () => [...root.querySelectorAll(".fp-address input")].map((input) => input.value);
  let link = links().at(-1);
  let timer = null;
  let written = link;

  function write() {
    timer = link === written ? null : setTimeout(write, PAUSE);
    if (timer) history.replaceState(history.state, "", `#${(written = link)}`);
  }

  // A new Python is given the state, and not the clicks that led to it. So no function runs again.
  cell.remember = () => {};
  root.addEventListener("outputs-shown", () => {
    cell.events = links().map(opening);
    link = links().at(-1) ?? link;
    timer ??= setTimeout(write, AFTER_PAINT);
  });

  if (hasLink()) {
    link = written = location.hash.slice(1);
    cell.events = [opening(link)];
    root.inert = true; // until Python comes, it shows something else than the link does
  }
  addEventListener("hashchange", () => {
    if (location.hash && !hasLink()) return;
    link = written = location.hash.slice(1);
    notebook.act(cell, ...opening(link));
  });

  const fullAddress = () => new URL(`workbench.html#${link}`, SITE).href;
  const tools = element("div", { className: "cell-tools workbench-tools" });
  if (PAGE === "workbench") {
    const said = element("span", { className: "cell-note", role: "status" });
    const copy = async () => {
      try {
        await navigator.clipboard.writeText(fullAddress());
        said.textContent = "Copied.";
      } catch {
        said.textContent = "This browser will not copy it. The link is the page's address.";
      }
    };
    root.addEventListener("outputs-shown", () => said.firstChild?.remove());
    tools.append(button("Copy link", copy), said);
    root.before(tools, cell.note); // a long result must not push either out of sight
  } else {
    const onward = element("a", { href: fullAddress() }, "Open this in the full workbench");
    root.addEventListener("outputs-shown", () => (onward.href = fullAddress()));
    tools.append(onward);
    root.after(tools);
  }
}
