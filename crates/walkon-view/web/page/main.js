// Starts the page: a tab for each replay, and the first one playing.

import { Replay } from "../viewer/replay.js";
import { fill, find, make, roveWithArrows } from "./dom.js";
import { Player } from "./player.js";

const player = new Player();
const tabList = find("#tabs", HTMLElement);

const tabs = [...document.querySelectorAll("script[data-replay]")].map((source) => {
  const name = source.getAttribute("data-replay") ?? "";
  const tab = make("button", name);
  tab.setAttribute("role", "tab");
  tab.addEventListener("click", () => {
    for (const other of tabs) {
      other.setAttribute("aria-selected", String(other === tab));
      other.tabIndex = other === tab ? 0 : -1;
    }
    find("#theatre", HTMLElement).setAttribute("aria-label", name);
    player.open(new Replay(JSON.parse(source.textContent ?? "")));
  });
  return tab;
});

fill(tabList, tabs);
roveWithArrows(tabList);
tabList.hidden = tabs.length < 2;
tabs[0].click();
