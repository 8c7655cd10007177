// Values that outlive a reload. Safari throws on any use of storage when cookies are blocked, and they then do not.

import { store, stored } from "../choices.js";

export function remembered(key, storage = "sessionStorage") {
  return {
    value: stored(key, storage),
    set(value) {
      this.value = value;
      store(key, value, storage);
    },
  };
}
