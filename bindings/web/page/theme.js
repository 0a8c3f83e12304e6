// The light theme or the dark one: that of the device, unless the user has chosen.

import { get, set } from "idb-keyval";

import { Observable } from "./observable.js";

export const THEMES = ["As the device", "Light", "Dark"];
export const theme = new Observable(THEMES[0]);

const device = matchMedia("(prefers-color-scheme: dark)");

function apply() {
  const isDark = theme.value === THEMES[0] ? device.matches : theme.value === "Dark";
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
}

/** @param {string} chosen */
export function chooseTheme(chosen) {
  theme.value = chosen;
  set("theme", chosen).catch(() => {});
}

export function followTheme() {
  apply();
  theme.subscribe(apply);
  device.addEventListener("change", apply);
  get("theme").then(
    (kept) => kept && (theme.value = kept),
    () => {},
  );
}
