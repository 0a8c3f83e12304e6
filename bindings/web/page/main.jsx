// Shows the gallery or a puzzle, as the address says.

import { render } from "preact";
import { useEffect } from "preact/hooks";

import catalogue from "../generated/gallery.json";
import { engine, start } from "./engine/lanes.js";
import { Gallery } from "./gallery.jsx";
import { useValue } from "./observable.js";
import { PuzzleScreen } from "./puzzle/screen.jsx";
import { followAddress, notice, screen } from "./state/store.js";
import { followTheme } from "./theme.js";

const NOTICE_MILLISECONDS = 8000;

function Banner() {
  const [{ fault }, text] = [useValue(engine), useValue(notice)];
  useEffect(() => {
    const timer = setTimeout(() => text && (notice.value = ""), NOTICE_MILLISECONDS);
    return () => clearTimeout(timer);
  }, [text]);
  if (!fault && !text) return null;
  return (
    <div class="banner" role="alert">
      <span>{fault ?? text}</span>
      <button onClick={fault ? start : () => (notice.value = "")}>{fault ? "Try again" : "OK"}</button>
    </div>
  );
}

function Page() {
  const shown = useValue(screen);
  return (
    <>
      {shown === "gallery" && <Gallery />}
      {shown === "puzzle" && <PuzzleScreen />}
      <Banner />
    </>
  );
}

const follow = () => followAddress((name) => catalogue.puzzles.find((own) => own.name === name)?.text);

followTheme();
follow();
addEventListener("hashchange", follow);
render(<Page />, document.body);
start();

// The files for use offline are stored once the engine is here, so that it is not fetched twice.
const ignore = engine.subscribe(() => {
  if (!engine.value.module) return;
  ignore();
  navigator.serviceWorker?.register("service-worker.js").catch(() => {});
});
