// Browser glue only: show the HTML that Python drew, and tell Python what the reader did.
// Python puts outbox.js and jupyter.js in front of this file.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const CONTROLS = "[data-action], [data-pad], [data-blank]";
const ROWS = "svg, [role=toolbar]"; // of buttons
const FRAMES = "div, svg, table, tbody, tr, [role=toolbar] span"; // kept while what is in them changes
const TEXT_BOXES = "[type=text], textarea";

const nameOf = ({ dataset, type, value }) =>
  JSON.stringify([dataset.action, dataset.pad, dataset.blank, type === "radio" && value]);

function initialize({ model }) {
  keepOnlyStillPictures(model);
  watchKernel(model);
}

function render({ model, el }) {
  el.classList.add("fp-panel");
  el.tabIndex = -1; // Tab passes over the panel itself, but a click anywhere on it takes the keyboard
  const body = el.appendChild(document.createElement("div"));
  const status = el.appendChild(document.createElement("div"));
  status.className = "fp-status";
  const all = (selector) => [...el.querySelectorAll(selector)];
  const twinOf = (control) => all(CONTROLS).find((node) => nameOf(node) === nameOf(control));

  const outbox = makeOutbox(model);
  const typed = new Map(); // for each blank, its latest text and the serial of the event that sent it
  let lastPress = 0; // the serial of the latest event that is neither typing nor a check
  const shown = [];
  let isPressed = false;
  let presses = 0;
  let lastClick = null;

  function showParts() {
    if (isPressed) return; // a click is lost if its target is replaced before the button comes up
    const focused = el.contains(document.activeElement) ? document.activeElement : null;
    const hovered = focused?.dataset.action ? el.querySelector("[data-action]:hover") : null;
    const top = hovered?.getBoundingClientRect().top;
    replaceParts();
    showTexts();
    if (focused && !focused.isConnected) {
      (twinOf(focused) ?? all("[data-pad]")[0] ?? el).focus({ preventScroll: true });
    }
    if (hovered) scrollBackTo(twinOf(hovered), top);
  }

  function replaceParts() {
    const parts = model.get("parts");
    while (body.children.length > parts.length) body.lastChild.remove();
    shown.length = body.children.length;
    parts.forEach((html, index) => {
      const part = body.children[index] ?? body.appendChild(document.createElement("div"));
      part.role = index === model.get("announced") ? "status" : null;
      // An unchanged part is left alone, so that typing in it is never interrupted.
      if (shown[index] === html) return;
      const fresh = document.createElement("div");
      fresh.innerHTML = shown[index] = html;
      fresh.querySelectorAll(ROWS).forEach(makeOneStop); // now, or every button would seem changed
      patch(part, fresh);
      part.querySelectorAll("a[href]").forEach((link) => adoptLink(model, link));
      if (lastClick) lastClick.time = performance.now();
    });
    // What scrolls sideways must be reachable from the keyboard.
    for (const board of all("pre")) {
      if (board.scrollWidth > board.clientWidth) board.tabIndex = 0;
    }
    // Radio buttons group by name across the whole page, which may show one widget twice.
    for (const input of all("[data-blank]")) input.name = `fp-${outbox.view}-${input.dataset.blank}`;
  }

  function showTexts() {
    const stopped = Boolean(model.get("stopped"));
    for (const input of all("[data-blank]")) {
      // Python's text is out of date until it has heard what was last typed.
      const blank = Number(input.dataset.blank);
      const isAhead = typed.has(blank) && !outbox.isHandled(typed.get(blank).serial);
      const text = isAhead ? typed.get(blank).text : (model.get("texts")[blank] ?? "");
      if (input.matches("[type=radio], [type=checkbox]")) input.checked = input.value === text;
      else if (input.value !== text) input.value = text;
      if (input.type === "range") input.nextElementSibling.textContent = text;
    }
    for (const control of all("input, textarea, select, button")) {
      // What was typed in a box can still be copied out of it.
      control[control.matches(TEXT_BOXES) ? "readOnly" : "disabled"] = stopped;
    }
    el.classList.toggle("fp-stopped", stopped);
    // No style may depend on this. A frame spent on it would hold back the one with Python's answer.
    el.toggleAttribute("data-waiting", outbox.isWaiting());
    status.textContent = statusText();
  }

  function statusText() {
    const { texts, message } = model.get("saved");
    if (model.get("stopped")) return model.get("when_stopped");
    if (!texts) return ""; // only a card saves
    const isCurrent = JSON.stringify(texts) === JSON.stringify(model.get("texts"));
    if (isCurrent && !outbox.isWaiting()) return message;
    const kept = model.get("kept"); // the website keeps typing by itself, but not presses
    const isSafe = ([blank, { serial, text }]) => outbox.isHandled(serial) || kept[blank] === text;
    const isKept = kept && outbox.isHandled(lastPress) && [...typed].every(isSafe);
    return isKept ? "Kept in this browser. Waiting for Python." : "Not saved yet: waiting for Python.";
  }

  function send(event, stream) {
    if (model.get("stopped")) return;
    const serial = outbox.send(event, stream);
    if ("blank" in event) typed.set(event.blank, { serial, text: event.text });
    else if (event.action !== "check") lastPress = serial;
    if (event.action === "variant") {
      // Emptied at once, so that what is typed next is not added to the old answer.
      model.get("texts").forEach((_, blank) => typed.set(blank, { serial, text: "" }));
    }
    showTexts();
  }

  function press(button) {
    if (!button.matches("[aria-disabled=true]")) send({ action: button.dataset.action });
  }

  el.addEventListener("input", ({ target }) => {
    const { blank } = target.dataset;
    const text = target.type === "checkbox" && !target.checked ? "" : target.value;
    const isStream = target.matches(`${TEXT_BOXES}, [type=range]`);
    send({ blank: Number(blank), text }, isStream ? `blank ${blank}` : undefined);
  });

  let dragging = null;
  function drag(event, stream) {
    const { action, box } = dragging;
    const within = (share) => Math.min(1, Math.max(0, share));
    const x = within((event.clientX - box.left) / box.width);
    const y = within((event.clientY - box.top) / box.height);
    send({ action, x, y }, stream);
  }
  // A drag from a button that has a `sweep` presses it, and sends the sweep of each that it meets.
  let sweeping = null;
  function sweep({ clientX, clientY, pointerId }) {
    const met = document.elementFromPoint(clientX, clientY)?.dataset.sweep;
    if (!met || met === sweeping.sweep) return;
    if (sweeping.action) send({ action: sweeping.action });
    el.setPointerCapture(pointerId); // so it ends in no click, and the buttons can be redrawn
    isPressed = false;
    sweeping = { sweep: met };
    send({ action: met });
  }
  el.addEventListener("pointermove", (event) => sweeping && sweep(event));
  el.addEventListener("pointerdown", (event) => {
    const { target } = event;
    if (event.button !== 0) return;
    if (target.dataset.action) {
      isPressed = true;
      sweeping = target.dataset.sweep ? { ...target.dataset } : null;
      const number = ++presses;
      afterRelease(() => {
        if (number !== presses) return; // a quick reader has pressed again already
        isPressed = false;
        sweeping = null;
        showParts();
      });
    } else if (target.dataset.pad) {
      dragging = { action: target.dataset.pad, box: target.getBoundingClientRect(), from: event.clientX };
      event.preventDefault();
      target.focus({ preventScroll: true });
      el.setPointerCapture(event.pointerId);
      if (!isFinger(event)) drag(event);
    }
  });
  // A finger may only be scrolling the page, so it counts once it has moved sideways or has lifted.
  const isFinger = (event) => event.pointerType === "touch";
  el.addEventListener("pointermove", (event) => {
    if (!dragging) return;
    dragging.hasBegun ||= !isFinger(event) || Math.abs(event.clientX - dragging.from) > 16;
    if (dragging.hasBegun) drag(event, "drag");
  });
  el.addEventListener("pointerup", (event) => dragging && isFinger(event) && drag(event));
  el.addEventListener("lostpointercapture", () => (dragging = null));

  // A button that has just taken another's place under a resting pointer was not aimed at.
  function isUnaimed({ target, clientX, clientY }) {
    if (!lastClick) return false;
    const { action, x, y, time } = lastClick;
    const isResting = Math.hypot(clientX - x, clientY - y) < 10 && performance.now() - time < 1000;
    return isResting && target.dataset.action !== action && document.elementFromPoint(x, y) === target;
  }
  el.addEventListener("click", (event) => {
    const { target, clientX: x, clientY: y } = event;
    if (!target.dataset.action) return;
    if (!isUnaimed(event)) {
      press(target);
      lastClick = { action: target.dataset.action, x, y };
    }
    lastClick.time = performance.now();
  });

  el.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const arrow = ARROWS[key];
    if (isSaveOrRun(event)) return sendHeld();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.dataset.pad && arrow) {
      const stride = event.shiftKey ? 8 : 1;
      send({ action: target.dataset.pad, dx: arrow[0] * stride, dy: arrow[1] * stride });
    } else if (target.dataset.up && arrow?.[1]) {
      send({ action: arrow[1] < 0 ? target.dataset.up : target.dataset.down });
    } else if (target.dataset.action && target.closest(ROWS) && arrow) {
      const buttons = [...target.closest(ROWS).querySelectorAll("[data-action]")];
      buttons[buttons.indexOf(target) + arrow[0] + arrow[1]]?.focus();
    } else if (target.dataset.action && (key === "Enter" || key === " ")) {
      press(target);
    } else if (target.matches("input") && key === "Enter") {
      send({ action: "check" });
    } else return;
    event.preventDefault();
  });

  model.on("change:parts", showParts);
  for (const name of ["texts", "saved", "kept", "handled", "stopped"]) model.on(`change:${name}`, showTexts);
  showParts();
  return guardKeys(el);
}

// A row of bits is one stop for Tab, and the arrow keys move along it.
function makeOneStop(row) {
  const buttons = row.querySelectorAll("[data-action]");
  buttons.forEach((button, index) => button.setAttribute("tabindex", index ? -1 : 0));
}

// Most of a picture is the same after a redraw, and a browser need not lay that out again.
function patch(old, fresh) {
  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  after.forEach((node, index) => {
    const was = before[index];
    if (!was) old.append(node);
    else if (was.isEqualNode(node)) return;
    else if (isSameFrame(was, node)) patch(was, node);
    else was.replaceWith(node);
  });
  for (const node of before.slice(after.length)) node.remove();
}

function isSameFrame(was, node) {
  if (!was.matches?.(FRAMES) || was.localName !== node.localName) return false;
  if (was.ariaLabel && node.ariaLabel) was.ariaLabel = node.ariaLabel; // a picture's description
  return was.cloneNode().isEqualNode(node.cloneNode());
}

// Call `then` when the pointer's button has come up, wherever that is, and its click is over.
function afterRelease(then) {
  const listening = new AbortController();
  const done = () => {
    listening.abort();
    setTimeout(then);
  };
  for (const type of ["pointerup", "pointercancel", "contextmenu"]) {
    addEventListener(type, done, { capture: true, signal: listening.signal });
  }
}

// When what is above a button grows or shrinks, the page moves and the button stays.
function scrollBackTo(button, top) {
  for (let node = button?.parentElement; node; node = node.parentElement) {
    const moved = button.getBoundingClientRect().top - top;
    if (Math.abs(moved) < 1) return;
    if (/auto|scroll/.test(getComputedStyle(node).overflowY)) node.scrollTop += moved;
  }
}

export default { initialize, render };
