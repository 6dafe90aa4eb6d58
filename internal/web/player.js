// Steps through the traces that Go has written as markup. It knows nothing of Kafka.

/**
 * @template {Element} T
 * @param {ParentNode} root
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(root, selector, type) {
  const element = root.querySelector(selector);
  if (!(element instanceof type)) throw new Error(`the page has no ${selector}`);
  return element;
}

/**
 * @param {ParentNode} root
 * @param {string} selector
 */
function findAll(root, selector) {
  return [...root.querySelectorAll(selector)].filter((element) => element instanceof HTMLElement);
}

/**
 * The course of an arrow: straight across if the boxes stand side by side, or else round their left edges.
 * @param {DOMRect} from
 * @param {DOMRect} to
 * @param {number} gutter where an arrow may run up or down
 */
function route(from, to, gutter) {
  const middle = (/** @type {DOMRect} */ box) => box.top + box.height / 2;
  if (from.right < to.left || to.right < from.left) {
    const y = middle(from.height < to.height ? from : to);
    const [start, x] = from.right < to.left ? [from.right, to.left] : [from.left, to.right];
    return { path: `M${start} ${y}H${x}`, x, y, heading: Math.sign(x - start), label: { x: (start + x) / 2, y } };
  }
  const y = middle(to);
  const path = `M${from.left} ${middle(from)}H${gutter}V${y}H${to.left}`;
  return { path, x: to.left, y, heading: 1, label: { x: to.left + to.width / 2, y: to.top } };
}

class Player {
  /** @param {HTMLElement} root */
  constructor(root) {
    this.root = root;
    players.set(root, this);
    this.items = findAll(root, ".steps > li");
    this.picture = find(root, ".picture", HTMLElement);
    this.slider = find(root, ".controls input", HTMLInputElement);
    this.last = this.items.length - 1;
    this.step = this.last;
    for (const part of findAll(root, ".controls, .caption, .keys")) part.hidden = false;
    this.slider.addEventListener("input", () => this.go(this.slider.valueAsNumber));
    find(root, ".start", HTMLElement).addEventListener("click", () => this.go(0));
    find(root, ".back", HTMLElement).addEventListener("click", () => this.go(this.step - 1));
    find(root, ".forward", HTMLElement).addEventListener("click", () => this.go(this.step + 1));
    new ResizeObserver(() => this.drawMessages()).observe(this.picture);
    this.show(this.last);
  }

  /**
   * Shows a step, and puts it in the address without adding to the history.
   * @param {number} step
   */
  go(step) {
    this.show(step);
    location.replace(`#${this.root.id}/${this.step}`);
  }

  /** @param {number} step */
  show(step) {
    this.step = step = Math.max(0, Math.min(step, this.last));
    const item = this.items[step];
    this.items.forEach((other) => (other.ariaCurrent = other === item ? "step" : null));
    this.slider.valueAsNumber = step;
    for (const button of findAll(this.root, ".start, .back")) button.ariaDisabled = String(step === 0);
    find(this.root, ".forward", HTMLElement).ariaDisabled = String(step === this.last);
    const link = find(this.root, ".link", HTMLAnchorElement);
    link.href = `#${this.root.id}/${step}`;
    link.textContent = `step ${step} of ${this.last}`;
    const caption = find(this.root, ".caption", HTMLElement);
    caption.className = `caption ${item.className}`;
    caption.replaceChildren(find(item, "span", HTMLElement).cloneNode(true));
    for (const stack of findAll(this.picture, ".stack")) {
      const cards = findAll(stack, "[data-first]");
      const shown = cards.findLast((card) => Number(card.dataset.first) <= step);
      for (const card of cards) {
        card.classList.toggle("on", card === shown);
        card.classList.toggle("fresh", Number(card.dataset.first) === step);
      }
    }
    for (const box of findAll(this.picture, ".party")) box.classList.toggle("acts", box.dataset.party === item.dataset.at);
    const groups = findAll(item, "[data-group]").map((group) => group.dataset.group);
    for (const box of findAll(this.picture, ".group")) box.classList.toggle("acts", groups.includes(box.dataset.group));
    this.drawMessages();
    const list = find(this.root, ".steps", HTMLElement);
    list.scrollTop = item.offsetTop - (list.clientHeight - item.clientHeight) / 2;
    this.root.dispatchEvent(new Event("step", { bubbles: true }));
  }

  /** The picture has an arrow and a label for each message of its busiest step. */
  drawMessages() {
    const messages = findAll(this.items[this.step], "[data-to]");
    const labels = findAll(this.picture, ".message");
    this.picture.querySelectorAll("svg").forEach((svg, i) => this.drawMessage(svg, labels[i], messages[i]?.dataset ?? {}));
  }

  /**
   * @param {SVGElement} svg
   * @param {HTMLElement} message
   * @param {DOMStringMap} data what to draw, or empty to hide both
   */
  drawMessage(svg, message, { from, to, label = "", line = "" }) {
    message.hidden = !to;
    svg.setAttribute("class", to ? line : "none");
    if (!to) return;
    const origin = this.picture.getBoundingClientRect();
    const box = (/** @type {string} */ selector) => {
      const { x, y, width, height } = find(this.picture, selector, HTMLElement).getBoundingClientRect();
      return new DOMRect(x - origin.x, y - origin.y, width, height);
    };
    const arrow = route(box(`[data-party="${from}"]`), box(`[data-party="${to}"]`), box(".middle").left - 20);
    const { x, y } = arrow;
    const back = x - 11 * arrow.heading;
    find(svg, ".shaft", SVGElement).setAttribute("d", arrow.path);
    const tip = line === "broken" ? `M${x} ${y - 6}L${back} ${y + 6}M${x} ${y + 6}L${back} ${y - 6}` : `M${back} ${y - 6}L${x} ${y}L${back} ${y + 6}`;
    find(svg, ".tip", SVGElement).setAttribute("d", tip);
    message.textContent = label.replaceAll("_", "_\u200b"); // where a line may break
    message.style.left = `${arrow.label.x}px`;
    message.style.top = `${arrow.label.y}px`;
    // Between columns there is little room, so the label grows towards the middle of the picture.
    message.className = `message ${arrow.label.y !== y ? "" : y < origin.height / 2 ? "under" : "over"}`;
  }
}

/**
 * How much of an element shows, from 0 to 1. One that fills the window counts as whole.
 * @param {Element} element
 */
function exposure(element) {
  if (element.closest("details:not([open])")) return 0;
  const { top, bottom, height } = element.getBoundingClientRect();
  return Math.max(0, Math.round(Math.min(bottom, innerHeight) - Math.max(top, 0))) / Math.max(1, Math.round(Math.min(height, innerHeight)));
}

/**
 * Each player starts when it is first needed, since a page may have thousands.
 * @type {WeakMap<Element, Player>}
 */
const players = new WeakMap();

/** @param {HTMLElement} root */
const playerOf = (root) => players.get(root) ?? new Player(root);

/** The trace that the address names, if any. */
const linked = () => document.getElementById(location.hash.slice(1).split("/")[0] || "run");

/**
 * Opens what the address names: a row or a trace as #ID, or a step as #ID/NUMBER.
 * @param {boolean} asked by the reader, and not by a player that has just shown this step
 */
function openFragment(asked) {
  const [root, step] = [linked(), location.hash.split("/")[1]];
  if (!root) return;
  for (let fold = root.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  if (location.hash && !step) root.scrollIntoView();
  if (!root.classList.contains("player")) return;
  const player = playerOf(root);
  const wanted = /^\d+$/.test(step) ? Number(step) : player.last;
  if (wanted === player.step && !asked) return;
  player.show(wanted);
  if (step) find(root, ".stage", HTMLElement).scrollIntoView({ block: "nearest" });
}

/** The trace that keys move: that of a focused control in view, or else the one that shows most. */
function traceInView() {
  const focus = document.activeElement;
  const focused = focus && exposure(focus) > 0 && focus.closest(".player");
  if (focused instanceof HTMLElement) return focused;
  const share = (/** @type {HTMLElement} */ root) => exposure(find(root, ".columns", HTMLElement));
  return findAll(document, ".player")
    .filter((root) => share(root) > 0)
    .sort((a, b) => share(b) - share(a) || Number(b === linked()) - Number(a === linked()))
    .at(0);
}

/**
 * Whether the page may take an event for itself, and the browser has no use of its own for it.
 * @param {KeyboardEvent | MouseEvent} event
 */
const isOurs = (event) => !(event.altKey || event.ctrlKey || event.metaKey || event.target instanceof HTMLSelectElement);

addEventListener("hashchange", () => openFragment(false));

// A link to the present address changes nothing, but its row may have been closed since.
addEventListener("click", ({ target }) => {
  if (target instanceof Element && target.closest("a[href^='#']")?.getAttribute("href") === location.hash) openFragment(true);
});

addEventListener("keydown", (event) => {
  const root = isOurs(event) && !event.shiftKey && traceInView();
  if (!root) return;
  const player = playerOf(root);
  const step = { ArrowLeft: player.step - 1, ArrowRight: player.step + 1, Home: 0, End: player.last }[event.key];
  if (step === undefined) return;
  event.preventDefault();
  player.go(step);
});

const nearby = new IntersectionObserver(
  (entries) => entries.forEach(({ target, isIntersecting }) => isIntersecting && target instanceof HTMLElement && playerOf(target)),
  { rootMargin: "200%" },
);
findAll(document, ".player").forEach((root) => nearby.observe(root));
openFragment(true);
