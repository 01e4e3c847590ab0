// For the type check only. Every page loads htmx as a classic script, which makes it a global.
declare const htmx: typeof import("htmx.org").default;
