// Start the site: be the one tab, have the files, start Python, and only then load the page's own code.

/* global SITE */
import { call, closeWorker, openWorker } from "./calls.js";
import { Gone, download } from "./downloads.js";

const NAME = `setvision ${new URL(".", location.href).pathname}`; // Of the lock, the cache and the database.
const RELOADING_MS = 1000; // A page that is being reloaded still holds the lock for a moment.
const CONTROL_MS = 10_000;
const UPDATE_CHECK_MS = 2000;
const STORAGE_TROUBLE = {
  full: "This device is full, so games are not being saved. Play on, and free some space before you close this page.",
  refused: "This browser will not store games, so they are lost when you close this page. Leave private browsing, or allow site data.",
};

/** @type {(id: string) => any} */
const part = (id) => document.getElementById(id);
/** @type {(milliseconds: number) => Promise<void>} */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));
const reload = () => location.reload();

/**
 * Cover the page with a sentence, and perhaps a button.
 * @param {string} words
 * @param {string} [label]
 * @param {() => void} [onclick]
 */
function say(words, label, onclick) {
  part("starting").hidden = false;
  part("starting-words").textContent = words;
  part("starting-progress").hidden = true;
  Object.assign(part("starting-button"), { hidden: !label, textContent: label, onclick });
}

/**
 * A bar above the page. With no words, it goes.
 * @param {string} id
 * @param {string | null} words
 * @param {string} [label]
 * @param {() => void} [onclick]
 */
function notice(id, words, label = "OK", onclick = () => notice(id, null)) {
  part(id)?.remove();
  if (!words) return;
  const bar = Object.assign(document.createElement("p"), { id, className: "note unsure", textContent: words });
  bar.append(Object.assign(document.createElement("button"), { textContent: label, onclick }));
  part("site-notices").append(bar);
}

/** Only one tab may write. The one that loses the lock starts afresh, which stops its camera too, and waits its turn. */
function becomeTheOneTab() {
  return new Promise((resolve) => {
    const waiting = new AbortController();
    let holds = false;
    /** @type {(options: LockOptions) => void} */
    const ask = (options) => void navigator.locks.request(NAME, options, () => {
      holds = true;
      resolve(undefined);
      return new Promise(() => {});
    }).catch((error) => {
      if (error.name === "SecurityError") return resolve(undefined); // Site data is blocked, so nothing is written.
      if (!holds) return;
      closeWorker();
      reload();
    });
    ask({ signal: waiting.signal });
    sleep(RELOADING_MS).then(() => holds || say("setvision is open in another tab. Close that one, or move it here.", "Use it here", () => {
      waiting.abort();
      setTimeout(() => ask({ steal: true }));
    }));
  });
}

/** @type {(bytes: number, isStalled: boolean) => void} */
function showProgress(bytes, isStalled) {
  const total = SITE.files.reduce((sum, file) => sum + file.bytes, 0);
  const far = `${Math.floor(bytes / 1e6)} of ${Math.round(total / 1e6)} MB`;
  say(isStalled ? `The connection has dropped, at ${far}. This carries on when it is back.` : `Downloading, this once: ${far}.`);
  Object.assign(part("starting-progress"), { hidden: false, value: bytes / total });
}

/** Null where the browser allows none. The page's code is then loaded from the host. */
async function serviceWorker() {
  const workers = navigator.serviceWorker;
  const registration = await ownRegistration() ?? await workers.register("service-worker.js");
  if (!registration.active) {
    await Promise.race([new Promise((resolve) => workers.addEventListener("controllerchange", resolve)), sleep(CONTROL_MS)]);
  }
  return registration;
}

/** @param {ServiceWorkerRegistration} registration */
async function offerUpdates(registration) {
  const { state } = await import("../../web/static/game/state.js");
  const look = () => document.hidden || registration.update().catch(() => {});
  document.addEventListener("visibilitychange", look);
  look();
  const update = () => startWithTheNewest(registration);
  for (;; await sleep(UPDATE_CHECK_MS)) {
    const board = /** @type {any} */ (state.board);
    const isWanted = Boolean(registration.waiting && board && (!board.started || board.phase === "over"));
    if (isWanted !== Boolean(part("update"))) notice("update", isWanted ? "A new version is ready." : null, "Update", update);
  }
}

/** Null unless it is this site's, since a site in the folder above has one that covers this too. */
async function ownRegistration() {
  const found = await navigator.serviceWorker.getRegistration();
  return found?.scope === new URL(".", location.href).href ? found : null;
}

/** @param {ServiceWorkerRegistration | null} registration */
function startWithTheNewest(registration) {
  if (!registration?.waiting) return reload();
  navigator.serviceWorker.addEventListener("controllerchange", reload);
  registration.waiting.postMessage("take over");
}

/** @param {unknown} error */
function crash(error) {
  console.error(error);
  closeWorker();
  for (const video of document.querySelectorAll("video")) /** @type {MediaStream | null} */ (video.srcObject)?.getTracks().forEach((track) => track.stop());
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
  say(error instanceof Gone ? "Part of this site is missing. It may have just been updated."
    : "setvision has stopped. Your games are kept. Close other apps and tabs, or update this browser.", "Start again",
  () => ownRegistration().then(startWithTheNewest, reload)); // A version that cannot start must not keep its successor out.
}

async function start() {
  await becomeTheOneTab();
  say("Starting…");
  const { packs, isKept } = await download(SITE.files, NAME, showProgress);
  say("Starting…");
  const registration = isKept ? await serviceWorker().catch(() => null) : null;
  if (!registration) notice("online-only", "This browser is full or keeps nothing, so setvision will not work offline.");
  openWorker({
    crash,
    storage: (/** @type {"full" | "refused" | null} */ trouble) => notice("storage", trouble && STORAGE_TROUBLE[trouble]),
  });
  await call("start", packs, NAME);
  await import("../../web/static/main.js");
  part("starting").hidden = true;
  if (registration) offerUpdates(registration);
}

start().catch(crash);
