/** What the builder writes into the page and the service worker: this version's files, and which is its page. */
declare const SITE: { page: string; files: import("./downloads.js").SiteFile[] };
