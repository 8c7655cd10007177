// A tap often brings something else under the finger. The second half of a double tap must not press that.

const DOUBLE_TAP_MS = 450;
const FINGER_PIXELS = 30;

/** @type {{ time: number, x: number, y: number, control: Element | null, isSpent: boolean } | null} */
let last = null;

/** The latest tap has done something that is not to be done twice, even by the same button. */
export function spendTap() {
  if (last) last.isSpent = true;
}

document.addEventListener("click", (event) => {
  if (!event.detail) return; // It is the keyboard's.
  const { timeStamp: time, clientX: x, clientY: y } = event;
  const control = /** @type {Element} */ (event.target).closest("button, a, summary, [role=button], .targets > *");
  const isSecond = last && time - last.time < DOUBLE_TAP_MS && Math.hypot(x - last.x, y - last.y) < FINGER_PIXELS
    && (last.isSpent || (event.detail > 1 && last.control && control !== last.control));
  if (isSecond && control) {
    event.stopPropagation();
    event.preventDefault();
  } else {
    last = { time, x, y, control, isSpent: false };
  }
}, true);
