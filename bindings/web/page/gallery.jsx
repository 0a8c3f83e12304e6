// The first screen: every puzzle with its picture and its rules. It needs no engine.

import { useEffect, useState } from "preact/hooks";

import catalogue from "../generated/gallery.json";
import { OpenButton } from "./files.jsx";
import { keptPuzzles } from "./state/device.js";
import { open } from "./state/store.js";
import { plain } from "./words.js";

const LINK = /^\s*(https?:\/\/|(www\.)?(puzz\.link|pzv\.jp|chiark\.greenend\.org\.uk)\/)/i;
const EXCERPT = 300;

/** @param {string} name */
const addressOf = (name) => `#${new URLSearchParams({ puzzle: name })}`;

/** @param {string} text */
const folded = (text) => text.toLowerCase().replace(/['’]/g, "").replaceAll("color", "colour");

/** @param {{puzzle: typeof catalogue.puzzles[number]}} props */
function Card({ puzzle: { name, title, rules, text, hasPicture } }) {
  return (
    <a class="card" href={addressOf(name)}>
      {hasPicture ? (
        <img src={`pictures/${name}.svg`} alt="" loading="lazy" />
      ) : (
        <pre aria-hidden="true">{text.slice(0, EXCERPT)}</pre>
      )}
      <h3>{title}</h3>
      <p>{plain(rules).split(/(?<=\.) (?=[A-Z])/)[0]}</p>
    </a>
  );
}

export function Gallery() {
  const [[search, setSearch], [kept, setKept]] = [useState(""), useState(/** @type {string[]} */ ([]))];
  useEffect(() => {
    document.title = "Puzzle engine";
    keptPuzzles().then(setKept, () => {});
  }, []);
  const words = folded(search).split(/\s+/);
  const found = catalogue.puzzles.filter(({ name, title, rules }) =>
    words.every((word) => folded(`${name} ${title} ${rules}`).includes(word)),
  );
  const own = kept.filter((name) => !catalogue.puzzles.some((puzzle) => puzzle.name === name));
  /** @param {ClipboardEvent} event */
  function paste(event) {
    const text = event.clipboardData?.getData("text") ?? "";
    if (!LINK.test(text) && !/[{\n]/.test(text.trim())) return;
    event.preventDefault();
    open({ text });
  }
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (LINK.test(search)) open({ text: search });
    else if (search && found.length > 0) location.hash = addressOf(found[0].name);
  }
  return (
    <main class="gallery">
      <h1>
        <img src="icon.svg" alt="" /> Stuck on a puzzle?
      </h1>
      <p>
        Choose one and enter your own, or paste its link from puzz.link or Simon Tatham’s collection. You get
        the best answer, or the reason why there is none.
      </p>
      <form class="row" role="search" onSubmit={submit}>
        <input
          type="search"
          aria-label="Search, or paste a link"
          placeholder="Search, or paste a link"
          value={search}
          onInput={({ currentTarget }) => setSearch(currentTarget.value)}
          onPaste={paste}
        />
        {LINK.test(search) && <button class="primary">Open this link</button>}
        <OpenButton />
        <button type="button" onClick={() => open({ view: "text" })}>
          Type a puzzle
        </button>
      </form>
      {own.length > 0 && (
        <p class="row">
          Go on with:
          {own.map((name) => (
            <a class="button" href={addressOf(name)}>
              {name || "your last text"}
            </a>
          ))}
        </p>
      )}
      {catalogue.groups.map((group) => {
        const puzzles = found.filter((puzzle) => puzzle.group === group);
        return (
          puzzles.length > 0 && (
            <section key={group}>
              <h2>{group}</h2>
              <div class="cards">
                {puzzles.map((puzzle) => (
                  <Card key={puzzle.name} puzzle={puzzle} />
                ))}
              </div>
            </section>
          )
        );
      })}
      {found.length === 0 && !LINK.test(search) && (
        <p role="status">No puzzle has those words in its name or its rules.</p>
      )}
      <footer>Everything runs on this device, and nothing is sent anywhere.</footer>
    </main>
  );
}
