// The address follows the state. Browsers drop changes to it that come in a burst, so it follows at a
// distance, and the tab's own storage has what it is about to be.

const PAUSE_MILLISECONDS = 400;

let timer = 0;
/** @type {string | null} */
let wanted = null;
/** The address that the state belongs to. Any other is a navigation that has yet to be followed. */
let own = "";
/** A reload takes the address that it began with, even if that has changed since. */
let isReloaded = performance
  .getEntriesByType("navigation")
  .some((entry) => "type" in entry && entry.type === "reload");

function write() {
  timer = 0;
  if (wanted === null || wanted === own || location.hash !== own) return;
  history.replaceState(null, "", wanted);
  own = location.hash;
  remember();
  timer = window.setTimeout(write, PAUSE_MILLISECONDS);
}

function remember() {
  try {
    sessionStorage.setItem("address", `${own}\n${wanted}`);
  } catch {
    // Without storage, a reload is at most one pause behind.
  }
}

/** @param {string} hash */
export function showAddress(hash) {
  if (wanted === null) own = location.hash;
  wanted = hash;
  if (!timer) write();
  remember();
}

/** The fields of the address that the browser has gone to. */
export function readAddress() {
  clearTimeout(timer);
  const mayBeStale = isReloaded && location.hash !== "";
  [timer, wanted, isReloaded] = [0, null, false];
  try {
    const [stale, fresh] = sessionStorage.getItem("address")?.split("\n") ?? [];
    if (fresh && (mayBeStale || stale === location.hash)) return new URLSearchParams(fresh.slice(1));
  } catch {
    // As above.
  }
  return new URLSearchParams(location.hash.slice(1));
}
