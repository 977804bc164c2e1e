// The sheets of the table page. They only gather what was played; the server rules on it.

import { el } from "./dom.js";
import { sortTablePhoto } from "./groups.js";
import { state } from "./kept.js";
import { matchUrl, send } from "./outbox.js";
import { pickCards } from "./picker.js";
import { open, sheet } from "./sheets.js";

const photoOf = (fields) => ({ url: `${matchUrl()}/photo/cards`, fields });

/** Where each card is that this player cannot play or show. */
function placesFor(player) {
  const { places, seats } = state();
  for (const card of seats[player].reach) delete places[card];
  return places;
}

/** The last tap says who: first the player expected, then the others clockwise. */
function whoActions(first, verb, movesFor) {
  const { names, order, hand } = state();
  const start = order.indexOf(first);
  let opened = state();
  const run = (player) => (entry, drafts) => {
    // If another phone has moved the turn meanwhile, the first try is stale, so that no round passes unseen.
    const { version } = opened.turn === state().turn ? state() : opened;
    opened = state();
    send({ moves: movesFor(player, entry.cards), hand }, { label: `${names[player]} ${verb}`, version, drafts });
  };
  return [...order.slice(start), ...order.slice(0, start)].map((player) => ({
    label: player === first ? `${names[player]} ${verb}` : names[player],
    run: run(player),
  }));
}

function action(label, moveFor, tap = {}) {
  const { hand } = state();
  return { label, run: (entry, drafts) => send({ moves: [moveFor(entry)], hand, ...tap }, { label, drafts }) };
}

const shown = ({ cards, total }) => (total.trim() ? { total: /^\s*\d{1,9}\s*$/.test(total) ? Number(total) : total } : { cards });

export const tableSheets = {
  player({ player }) {
    const { names, hand, endings, seats } = state();
    const { body } = sheet(names[player]);
    const tap = (label, move, ...words) =>
      el("button", { onclick: () => send({ moves: [move], hand }, { label }) }, ...words);
    const move = (words, type) => tap(`${names[player]}: ${words}`, { type, player }, words);
    const more = (words, name) => el("button", { onclick: () => open(name, { player }) }, words);
    const win = ({ ending, label, points }) =>
      tap(
        `${names[player]}: ${label}`,
        { type: "result", ending, winners: [player] },
        label,
        points > 1 && el("small", {}, `${points} wins`),
      );
    const may = (type) => seats[player]?.may.includes(type);
    const moves = [
      may("discard") && more("Spread", "spread"),
      may("drop") && move("Drop", "drop"),
      may("draw") && more("Draw", "draw"),
      may("discard") && more("Discard a named card", "discard"),
      may("stock_out") && move("The stock is out", "stock_out"),
      may("pass_to") && move("It is their turn now", "pass_to"),
      may("reveal") && more("Show their hand", "reveal"),
    ].filter(Boolean);
    if (moves.length) body.append(el("h3", {}, "Their move"), el("div.menu", {}, moves));
    const wins = (fitting) =>
      el("div.menu.large", {}, endings.filter(({ fits }) => fits.includes(player) === fitting).map(win));
    body.append(el("h3", {}, "Won this hand"), wins(true));
    if (wins(false).children.length)
      body.append(el("details", {}, el("summary", {}, "Did it end another way?"), wins(false)));
  },

  otherResults({ choices, version, dispute }) {
    const button = ({ label, tap }) => el("button", { onclick: () => send(tap, { label, version }) }, label);
    sheet("Who won?").body.append(
      ...choices.map(button),
      el("a.link", { href: `${matchUrl()}/result` }, "It ended another way"),
      el("a.link", { href: dispute }, "Enter the hands that were shown"),
    );
  },

  spread({ player = state().turn }) {
    const actions = whoActions(player, "spreads", (who, cards) => [{ type: "spread", player: who, cards }]);
    const setAside = state().spreads.flatMap((each) => each.cards);
    pickCards({
      title: "A new spread",
      name: "spread",
      places: placesFor(player),
      setAside,
      photo: photoOf({ player }),
      actions,
    });
  },

  hit({ spread }) {
    const { spreads, names, turn } = state();
    const { owner, kind, accepts } = spreads[spread];
    pickCards({
      title: `Hit ${names[owner]}'s ${kind}`,
      name: `hit ${spread}`,
      basis: [owner, kind],
      offered: accepts,
      places: placesFor(turn),
      setAside: spreads.flatMap((each) => each.cards),
      photo: photoOf({ player: turn }),
      actions: whoActions(turn, "hits", (player, cards) =>
        cards.map((card) => ({ type: "hit", player, spread, card })),
      ),
    });
  },

  draw({ player }) {
    const from = (source, words) =>
      action(words, ({ cards }) => ({ type: "draw", player, source, card: cards[0] }));
    const actions = [from("stock", "From the stock"), from("discard", "From the discards")];
    pickCards({
      title: "The card drawn, if it was seen",
      name: `draw ${player}`,
      fewest: 0,
      most: 1,
      places: placesFor(player),
      actions,
    });
  },

  discard({ player }) {
    const actions = [action("Discard", ({ cards }) => ({ type: "discard", player, card: cards[0] }))];
    pickCards({
      title: `${state().names[player]}'s discard`,
      name: `discard ${player}`,
      most: 1,
      places: placesFor(player),
      actions,
    });
  },

  reveal({ player }) {
    const { names, seats } = state();
    pickCards({
      title: `${names[player]}'s hand`,
      name: `reveal ${player}`,
      start: { cards: seats[player].known },
      expect: seats[player].count,
      total: true,
      basis: state().stoppedAt,
      places: placesFor(player),
      photo: photoOf({ player }),
      actions: [
        action(`Show ${names[player]}'s hand`, (entry) => ({ type: "reveal", player, ...shown(entry) })),
      ],
    });
  },

  openingTonk() {
    const { turn, handSize } = state();
    pickCards({
      title: "Opening tonk",
      name: "opening tonk",
      expect: handSize,
      actions: whoActions(turn, "claims", (player, cards) => [
        { type: "opening_tonk", claims: [{ player, cards }] },
      ]),
      extra: el("a.link", { href: `${matchUrl()}/claims` }, "More than one player claims"),
    });
  },

  showdownPhoto(_, file) {
    const { names, order, seats } = state();
    const players = order
      .filter((player) => !seats[player].shown)
      .map((player) => ({ player, name: names[player] }));
    const confirm = (hands, drafts) =>
      send(
        { moves: hands.map(([player, cards]) => ({ type: "reveal", player, cards })) },
        { label: "The hands shown", drafts },
      );
    sortTablePhoto({ players, url: `${matchUrl()}/photo/table`, confirm, basis: state().stoppedAt }, file);
  },

  change({ replace, move }) {
    const { card, cards, total, ...rest } = move;
    const { names, order } = state();
    const others = order.filter((player) => player !== move.player);
    if (move.type === "drop" || move.type === "stock_out") {
      const give = (player) => action(names[player], () => ({ ...move, player }), { replace });
      const button = ({ label, run }) => el("button", { onclick: () => run() }, label);
      return sheet("Who was it?").body.append(...others.map(give).map(button));
    }
    const takesMany = move.type === "spread" || move.type === "reveal";
    const playedBy = (player, label) =>
      action(label, (entry) => ({ ...rest, player, ...(takesMany ? shown(entry) : { card: entry.cards[0] }) }), {
        replace,
      });
    pickCards({
      title: "Change the cards, or who",
      name: `change ${replace}`,
      basis: move,
      start: { cards: cards ?? (card ? [card] : []), total: String(total ?? "") },
      fewest: takesMany || move.type === "hit" ? 1 : 0,
      most: takesMany ? undefined : 1,
      total: move.type === "reveal",
      actions: [playedBy(move.player, "Change it"), ...others.map((player) => playedBy(player, names[player]))],
    });
  },
};
