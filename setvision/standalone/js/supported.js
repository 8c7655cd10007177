// The builder puts this in the page itself, after `SITE`. It is a plain old script, so that any browser can say
// that it cannot run the rest, and it needs no other file to say that the connection has dropped.

/* global SITE */
(function () {
  const words = /** @type {HTMLElement} */ (document.getElementById("starting-words"));
  const HEADER = [0, 97, 115, 109, 1, 0, 0, 0, 1, 4, 1, 96, 0, 0, 3, 2, 1, 0]; // A module with one function.
  const USES_SIMD = HEADER.concat([10, 9, 1, 7, 0, 65, 0, 253, 15, 26, 11]);
  const USES_EXCEPTIONS = HEADER.concat([10, 8, 1, 6, 0, 6, 64, 25, 11, 11]);

  function canRun() {
    try {
      new WebAssembly.Memory({ initial: 1, maximum: 1, shared: true });
      return WebAssembly.validate(new Uint8Array(USES_SIMD)) && WebAssembly.validate(new Uint8Array(USES_EXCEPTIONS))
        && Boolean(window.Worker && window.DecompressionStream && navigator.locks && new OffscreenCanvas(1, 1).getContext("2d"));
    } catch (error) { // eslint-disable-line no-unused-vars
      return false;
    }
  }

  function waitForHost() {
    words.textContent = "The connection has dropped. This carries on when it is back.";
    fetch("service-worker.js", { method: "HEAD", cache: "no-store" }).then(function () {
      setTimeout(function () { location.reload(); }, 1500);
    }, function () {
      setTimeout(waitForHost, 1500);
    });
  }

  if (location.protocol === "file:" || window.isSecureContext === false) {
    words.textContent = "setvision only runs from a secure address. Open it at one that begins with https://.";
  } else if (!canRun()) {
    words.textContent = "This browser cannot run setvision. Update it, or open this page in a recent Chrome, Safari or Firefox.";
  } else {
    const script = document.createElement("script");
    script.type = "module";
    script.src = SITE.page.replace("index.html", "standalone/js/start.js");
    script.onerror = waitForHost;
    document.head.appendChild(script);
  }
})();
