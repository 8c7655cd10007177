// A press on the buzzer. It counts from when the finger lands, but is sent only once it is known to be no swipe.

const SWIPE_PIXELS = 14;
const HELD_MS = 280; // Under the time for which the server waits for an earlier buzz.

/**
 * @param {HTMLElement} element
 * @param {(landedAt: number) => void} pressed It is given the time stamp of the touch.
 */
export function onPress(element, pressed) {
  /** @type {{ down: PointerEvent, timer: number } | null} */
  let touch = null;

  function forget() {
    clearTimeout(touch?.timer);
    touch = null;
  }

  function send() {
    if (touch) pressed(touch.down.timeStamp);
    forget();
  }

  element.addEventListener("pointerdown", (down) => {
    touch ??= { down, timer: window.setTimeout(send, HELD_MS) };
    if (!down.pointerType) send(); // Only a real pointer can swipe.
  });
  element.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (touch?.down.pointerId === pointerId && Math.hypot(clientX - touch.down.clientX, clientY - touch.down.clientY) > SWIPE_PIXELS) forget();
  });
  element.addEventListener("pointercancel", forget); // The browser has begun to scroll.
  element.addEventListener("pointerup", send);
  // A click with no pointer is the keyboard's.
  element.addEventListener("click", ({ detail, timeStamp }) => detail === 0 && pressed(timeStamp));
  element.addEventListener("contextmenu", (event) => event.preventDefault());
}
