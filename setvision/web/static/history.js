// The History tab: each player's history, and the stored games, which can be moved, renamed and deleted.

import { request } from "./api.js";
import { Choice, store, stored } from "./choices.js";
import { button, byId, html, redraw, reporting, setText } from "./dom.js";
import { closeSheet, openPage, openSheet } from "./game/sheet.js";
import { alone, showPage } from "./place.js";
import { fileAt, save } from "./saving.js";
import { onTab } from "./tabs.js";

/**
 * @typedef {{ id: string, when: string, scores: [string, number][], size: string }} Facts
 * @typedef {Facts & { is_over: boolean, is_damaged: boolean, has_pictures: boolean }} Game
 * @typedef {{ games: Game[], unreadable: string[], players: string[], total: string }} Listing
 */

const SLOW_SECONDS = 1800;
const GAMES_AT_ONCE = 30;
const DOUBLE_TAP_MS = 450;
const NAMES_IN_BROWSER = /^(practisers?|seat|best .*)$/;

const view = /** @type {HTMLElement} */ (byId("history-view"));
const frame = /** @type {HTMLIFrameElement} */ (view.querySelector("iframe"));
const part = new Choice("history", "Show", [["players", "Players"], ["games", "Games"]], "sessionStorage");
const news = html("p", { class: "note set", role: "status" });
const shelf = html("div", { class: "stack" });
const panel = html("div", { id: "stored-games", class: "stack" }, news, shelf);
const chooser = html("input", { type: "file", accept: ".zip,application/zip", hidden: "", onchange: reporting(importChosen) });
let shown = GAMES_AT_ONCE;

view.prepend(part.control());
view.append(panel, chooser);
part.onChange(reporting(show));
onTab("history", (/** @type {boolean} */ open) => open && reporting(show)());

// The players' history is a page of its own. It is framed, because leaving this one would stop a game's filming.
async function show() {
  frame.hidden = part.value !== "players";
  panel.hidden = !frame.hidden;
  setText(news, "");
  await (frame.hidden ? list() : showPage(frame, "/history"));
}

async function list() {
  draw(await request("/page/games", undefined, SLOW_SECONDS));
}

/** @param {Listing} listing */
function draw(listing) {
  const { games, unreadable, players, total } = listing;
  const any = games.length > 0;
  const showMore = () => {
    shown += GAMES_AT_ONCE;
    draw(listing);
  };
  redraw(shelf,
    html("h1", {}, any ? total : "No games yet"),
    html("p", { class: "quiet" }, `Games are kept on ${alone ? "this device" : "your computer"} only, with pictures of the table. To move them, export them here and import them there.`),
    html("div", { class: "row" },
      any && button("Export all", () => exportGames("")),
      button("Import", () => chooser.click()),
      players.length > 0 && button("Rename a player", () => askName(players)),
      button("Delete everything", () => askToDelete("every game", { all: true }, any), { class: "danger" })),
    unreadable.map((id) => html("section", { class: "panel" },
      html("p", {}, `${id} is damaged and cannot be opened.`),
      button("Delete", () => askToDelete("this damaged game", { id }, false), { class: "danger" }))),
    games.slice(0, shown).map(gamePanel),
    games.length > shown && button("Show older games", showMore));
}

/** @param {Game} game */
function gamePanel({ id, when, scores, size, is_over, is_damaged, has_pictures }) {
  const query = `?${new URLSearchParams({ id })}`;
  const facts = [size, !is_over && "not finished", !has_pictures && "no pictures", is_damaged && "damaged, so it is not exported"];
  return html("section", { class: "panel game", "aria-label": when },
    html("h2", {}, when),
    html("p", { class: "points" }, scores.map(([name, score]) => html("span", {}, html("bdi", {}, name), " ", html("b", {}, String(score))))),
    html("p", { class: "quiet" }, facts.filter(Boolean).join(", ")),
    html("div", { class: "row" },
      button("Report", () => openPage(when.replace(":", "."), `/page/games/report${query}`)),
      !is_damaged && button("Export", () => exportGames(query)),
      button("Delete", () => askToDelete(`the game of ${when}`, { id }, has_pictures), { class: "danger" })));
}

/**
 * The list is drawn again even after a refusal, which may mean that it was out of date.
 * @param {string} path
 * @param {object} body
 */
async function change(path, body) {
  setText(news, "Working…");
  let text = "";
  try {
    ({ text } = await request(path, body, SLOW_SECONDS));
    closeSheet();
  } finally {
    await list().finally(() => setText(news, text));
  }
  news.scrollIntoView({ block: "nearest" });
}

/** @type {(query: string) => void} */
const exportGames = reporting(async (/** @type {string} */ query) => {
  if (news.textContent === "Packing…") return;
  setText(news, "Packing…");
  const name = `setvision-games-${new Date().toLocaleDateString("sv")}.zip`;
  save(await fileAt(`/page/games/export${query}`, name).finally(() => setText(news, "")));
  setText(news, `Look for ${name} in your downloads.`);
});

async function importChosen() {
  const [file] = chooser.files;
  chooser.value = ""; // Or the same file could not be chosen twice.
  if (file) await change("/page/games/import", file);
}

/**
 * A button for what cannot be undone. It appears under a finger, so the second half of a double tap does nothing.
 * @param {string} text
 * @param {() => Promise<void>} action
 */
function forGood(text, action) {
  const element = button(text, reporting(async () => {
    element.disabled = true;
    await action().finally(() => (element.disabled = false));
  }), { class: "danger", disabled: "" });
  setTimeout(() => (element.disabled = false), DOUBLE_TAP_MS);
  return element;
}

/**
 * @param {string} what
 * @param {{ id?: string, all?: boolean }} which
 * @param {boolean} hasPictures
 */
function askToDelete(what, which, hasPictures) {
  async function deleteWhole() {
    await change("/page/games/delete", which);
    if (which.all) keysWithNames().forEach((key) => localStorage.removeItem(key));
  }
  openSheet(`Delete ${what}?`, [
    html("p", {}, `This cannot be undone.${which.all ? " Best times in Practice go too." : ""}`),
    button("Keep it", closeSheet),
    hasPictures && forGood("Delete only pictures and sound", () => change("/page/games/delete", { ...which, only_pictures: true })),
    forGood("Delete for good", deleteWhole),
  ]);
}

/** Other sites may share this storage, so it is never simply cleared. */
function keysWithNames() {
  try {
    return Object.keys(localStorage).filter((key) => NAMES_IN_BROWSER.test(key));
  } catch {
    return []; // Storage is blocked.
  }
}

/**
 * Practice keeps its names and best times in this browser, and they follow.
 * @param {{ old: string, new: string, anyway?: boolean }} names
 */
async function renameEverywhere(names) {
  await change("/page/games/rename", names);
  const renamed = (/** @type {string} */ name) => (name.toLowerCase() === names.old.toLowerCase() ? names.new.trim() : name);
  for (const key of keysWithNames()) {
    const [value, best] = [stored(key), /^(best \S+) (.*)$/.exec(key)];
    if (key === "practiser") store(key, renamed(value));
    if (key === "practisers") store(key, [...new Set(value.map(renamed))]);
    if (best) {
      const moved = `${best[1]} ${renamed(best[2])}`;
      localStorage.removeItem(key);
      store(moved, Math.min(value, stored(moved) ?? value));
    }
  }
}

/** @param {string[]} players */
function askName(players) {
  const options = () => players.map((name) => html("option", { value: name }, name));
  const old = html("select", {}, options());
  const typed = html("input", { list: "stored-names", required: "", maxlength: 40, autocomplete: "off" });
  async function rename() {
    const names = { old: old.value, new: typed.value };
    try {
      await renameEverywhere(names);
    } catch (error) {
      const { status, message } = /** @type {Error & { status?: number }} */ (error);
      if (status !== 409) throw error;
      openSheet("Make them one player?", [
        html("p", {}, `${message} This cannot be undone.`),
        button("Keep them apart", closeSheet),
        forGood("Make them one", () => renameEverywhere({ ...names, anyway: true })),
      ]);
    }
  }
  const onsubmit = (/** @type {Event} */ event) => {
    event.preventDefault();
    reporting(rename)();
  };
  openSheet("Rename a player", html("form", { class: "stack renaming", onsubmit },
    html("label", {}, "Player", old),
    html("label", {}, "New name", typed),
    html("datalist", { id: "stored-names" }, options()),
    html("p", { class: "quiet" }, "It changes in every game. Give another player's name, and the two become one."),
    html("button", { class: "primary" }, "Rename")));
}
