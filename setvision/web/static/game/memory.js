// Values that outlive a reload. Safari throws on any use of storage when cookies are blocked, and they then do not.

export function remembered(key, storage = "sessionStorage") {
  const kept = {
    value: null,
    set(value) {
      kept.value = value;
      try {
        window[storage].setItem(key, JSON.stringify(value));
      } catch {
        // It lasts as long as the page.
      }
    },
  };
  try {
    kept.value = JSON.parse(window[storage].getItem(key));
  } catch {
    // Nothing was kept.
  }
  return kept;
}
