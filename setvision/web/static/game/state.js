// What this screen knows. Each part watches the values that it draws, and is drawn again only when they change,
// so a button is never replaced under a finger without need.

// It is sealed, so a key that is not declared here cannot be set.
export const state = Object.seal({
  board: null, // The game, as the server last sent it.
  time: 0, // Its seconds of play.
  lost: null, // Why the board may be out of date: a headline and a detail.

  // A buzzer
  you: null, // The player whom it belongs to.
  asking: false, // Its name is waiting for the host's word.
  changing: false, // Its holder is picking another name.
  press: null, // When it was pressed, until the answer is in.

  // The host's Game tab
  open: false, // It is the tab in view.
  step: undefined, // The step of setting up that shows, or null for the game itself. Undefined before the first board.
  seating: null, // The player whom a tap on the picture seats.
  chosen: [], // The cards tapped on the picture.
  bannerInView: false,

  // Its camera
  filmsHere: false, // This device is the one that films.
  opening: null, // The camera that is being started: "here" or "computer".
  trouble: null, // What is wrong with this device's camera.
  sight: null, // What the server saw in the latest frame.
  fresh: false, // That frame is recent enough to draw marks on.
});

// Who plays from now on. After the end of a game, that may differ from its `players`.
export const people = (board) => board.lineup;
export const namesOf = (board) => people(board).map(({ name }) => name);

// Who can be given a call of the game that is shown. The computer has no seat.
export const callersOf = (board) => board.players.filter(({ seat }) => seat).map(({ name }) => name);

const watchers = [];

export function update(changes) {
  Object.assign(state, changes);
  if (state.board) watchers.forEach((look) => look());
}

// Call `draw` with the values that `pick` lists, once there is a board and whenever they change.
export function watch(pick, draw) {
  let drawn = null;
  watchers.push(() => {
    const values = pick(state);
    const look = JSON.stringify(values);
    if (look === drawn) return;
    drawn = look;
    draw(...values);
  });
}
