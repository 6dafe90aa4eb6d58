// Takes the reader's choices to the server, and puts its answers in place. It follows player.js in one script.

/** The keys of the choices, in their order. Each further round takes one more z first. */
const KEYS = "123456789abcdefghijklmnopqrstuvwxy";

const trouble = find(document, ".trouble", HTMLElement);
const part = (/** @type {string} */ selector) => find(document, selector, HTMLElement);
const walker = () => playerOf(part("#run"));

/** The address of the run on the page, and the step whose choices the panel has. */
let [shown, panelStep] = [location.search, walker().last];
let [property, typed] = ["", ""];
/** Only the newest request matters. To give one up also ends its search. */
let request = new AbortController();

const parse = async (/** @type {Response} */ response) => new DOMParser().parseFromString(await response.text(), "text/html");

/**
 * Hands over the server's answer, or says in view why there is none.
 * @param {"GET" | "POST"} method
 * @param {string} address
 * @param {(response: Response) => Promise<void>} use
 */
async function ask(method, address, use) {
  request.abort();
  const { signal } = (request = new AbortController());
  const again = () => ask(method, address, use);
  trouble.replaceChildren();
  part(".way").replaceChildren(method === "POST" ? "Searching… Any other step ends the search." : "");
  try {
    const response = await fetch(address, { method, signal });
    if (response.ok) await use(response);
    else complain(find(await parse(response), ".notice span", HTMLElement).textContent, response.status !== 400 && again);
  } catch {
    if (!signal.aborted) complain("mc explore does not answer. Is it still running?", again);
  }
}

/**
 * @param {string} text
 * @param {false | (() => void)} retry
 */
function complain(text, retry) {
  const button = Object.assign(document.createElement("button"), { textContent: retry ? "Retry" : "Close" });
  button.addEventListener("click", retry || (() => trouble.replaceChildren()));
  trouble.replaceChildren(text, button);
  part(".way").replaceChildren();
}

/**
 * The address of the run up to the step that shows.
 * @param {Record<string, string>} [more]
 */
function upToStep(more) {
  const query = Object.fromEntries(new URLSearchParams(part("#walk").dataset.address));
  return new URLSearchParams({ ...query, run: query.run.split(".").slice(0, walker().step).join("."), ...more });
}

/**
 * Replaces a part of the page by that of an answer, and keeps the reader's place in it.
 * @param {string} selector
 * @param {Document} answer
 */
function swap(selector, answer) {
  const [focus, pageTop, panelTop] = [document.activeElement, scrollY, part(".panel").scrollTop];
  const choice = findAll(document, ".choices a").findIndex((link) => link === focus);
  find(answer, selector, HTMLElement).querySelector("#assumptions")?.toggleAttribute("open", part("#assumptions").hasAttribute("open"));
  part(selector).replaceWith(find(answer, selector, HTMLElement));
  preparePanel();
  part(".panel").scrollTop = panelTop;
  scrollTo(scrollX, pageTop);
  if (!focus || focus.isConnected) return;
  const choices = findAll(document, ".choices a");
  (document.getElementById(focus.id) ?? choices.at(Math.min(Math.max(choice, 0), choices.length - 1)) ?? part("#ask")).focus({ preventScroll: true });
}

function preparePanel() {
  typed = "";
  find(document, "#property", HTMLSelectElement).value = property;
  part(".panel .keys").hidden = false;
  findAll(document, ".choices a").forEach((link, i) => (link.dataset.key = "z".repeat(i / KEYS.length) + KEYS[i % KEYS.length]));
}

/** @param {string} address */
function load(address) {
  ask("GET", `./${address}`, async (response) => {
    const answer = await parse(response);
    if (address !== location.search) history.pushState(null, "", address);
    else if (address === shown) history.replaceState(null, "", address);
    [shown, panelStep, document.title] = [location.search, findAll(answer, ".steps > li").length - 1, answer.title];
    swap("#walk", answer);
    openFragment(false);
    showParting();
    part(".spoken").textContent = findAll(document, ".comparison b, .caption, .conclusion").map((e) => e.textContent).join(" ");
  });
}

function showParting() {
  const row = document.querySelector(".differs");
  if (row instanceof HTMLElement) part(".rows").scrollTop = row.offsetTop - part(".rows").clientHeight / 2;
}

/** Keeps the choices in line with the step that shows. Until they are, the panel is busy. */
function followStep() {
  if (location.search !== shown) return; // The browser has gone to another run, which is on its way.
  const [step, panel] = [walker().step, part(".panel")];
  if (step === panelStep && !panel.ariaBusy) return;
  panel.ariaBusy = "true";
  ask("GET", `next?${upToStep()}`, async (response) => {
    swap(".panel", await parse(response));
    panelStep = step;
  });
}

function search() {
  ask("POST", `search?${upToStep({ property })}`, async (response) => {
    part(".way").replaceChildren(...(await parse(response)).body.children);
    part(".way").scrollIntoView({ block: "nearest" });
  });
}

/** @param {string} address */
function save(address) {
  ask("GET", address, async (response) => {
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: "run.json" }).click();
  });
}

addEventListener("step", followStep);
addEventListener("popstate", () => location.search !== shown && load(location.search));
addEventListener("change", ({ target }) => target instanceof HTMLSelectElement && (property = target.value));

addEventListener("click", (event) => {
  const control = event.target instanceof Element && event.target.closest("a[href^='?'], #save, #ask");
  if (!control || !isOurs(event) || event.shiftKey) return;
  event.preventDefault();
  const address = control.getAttribute("href") ?? "";
  if (control.closest("[aria-busy]")) followStep();
  else if (control.id === "ask") search();
  else if (control.id === "save") save(address);
  else if (!control.ariaCurrent) load(address);
});

addEventListener("keydown", (event) => {
  if (!isOurs(event) || event.repeat) return;
  const key = typed + event.key;
  typed = event.key === "z" ? key : "";
  findAll(document, ".choices a").find((link) => link.dataset.key === key)?.click();
});

// A browser may keep the page for its back button, and with it the request.
addEventListener("pagehide", () => {
  request.abort();
  part(".way").replaceChildren();
});

preparePanel();
showParting();
followStep();
