// What this screen knows. Each part watches the values that it draws, and is drawn again only when they change,
// so a button is never replaced under a finger without need.

export const state = {
  board: null, // The game, as the server last sent it.
  lost: null, // Why the board may be out of date.
};

// The players who have a seat, which the computer has not.
export const people = (board) => board.players.filter(({ seat }) => seat);
export const namesOf = (board) => people(board).map(({ name }) => name);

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
